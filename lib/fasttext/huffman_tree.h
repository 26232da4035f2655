// The tree of hierarchical softmax, which fastText does not store but rebuilds from the counts.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

// Nodes below leaves() are the targets. The others each own a row of the output matrix, and come
// after their children.
class HuffmanTree {
 public:
  // There is at least one target, and they are sorted by falling count.
  explicit HuffmanTree(std::span<const formats::CountedToken> targets);

  uint32_t leaves() const { return children_.size() + 1; }
  uint32_t root() const { return parents_.size() - 1; }
  size_t height() const { return height_; }

  bool IsLeaf(uint32_t node) const { return node < leaves(); }
  uint32_t Row(uint32_t node) const { return node - leaves(); }
  uint32_t Parent(uint32_t node) const { return parents_[node]; }
  // Left, then right. A node's sigmoid is the probability of going right.
  const std::array<uint32_t, 2>& Children(uint32_t node) const { return children_[Row(node)]; }

 private:
  std::vector<std::array<uint32_t, 2>> children_;
  std::vector<uint32_t> parents_;
  size_t height_ = 0;
};

}  // namespace latent::fasttext
