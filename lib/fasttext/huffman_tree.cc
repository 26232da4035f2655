#include "lib/fasttext/huffman_tree.h"

#include <algorithm>

namespace latent::fasttext {

HuffmanTree::HuffmanTree(std::span<const formats::CountedToken> targets)
    : children_(targets.size() - 1), parents_(2 * targets.size() - 1) {
  std::vector<int64_t> weights(parents_.size());
  std::vector<size_t> heights(parents_.size());
  for (uint32_t leaf = 0; leaf < leaves(); ++leaf) weights[leaf] = targets[leaf].count;

  uint32_t leaves_left = leaves();
  uint32_t next_inner = leaves();
  for (uint32_t node = leaves(); node <= root(); ++node) {
    for (uint32_t& child : children_[Row(node)]) {
      // On equal weights the inner node wins.
      const bool takes_leaf =
          leaves_left > 0 && (next_inner == node || weights[leaves_left - 1] < weights[next_inner]);
      child = takes_leaf ? --leaves_left : next_inner++;
      parents_[child] = node;
      weights[node] += weights[child];
      heights[node] = std::max(heights[node], heights[child] + 1);
    }
  }
  height_ = heights[root()];
}

}  // namespace latent::fasttext
