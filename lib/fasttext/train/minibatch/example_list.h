// Examples as the rows that they read and the targets that they should predict.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/simd/random.h"

namespace latent::fasttext::minibatch {

struct Example {
  std::span<const uint32_t> rows;  // At least one.
  std::span<const uint32_t> targets;
  float weight = 1;  // Of each target, except under one-vs-all.
};

class ExampleList {
 public:
  size_t size() const { return ends_.size() - 1; }
  size_t bytes() const {
    return (rows.size() + targets.size()) * sizeof(uint32_t) + ends_.size() * sizeof(End);
  }

  Example operator[](size_t index) const {
    const End& start = ends_[index];
    const End& end = ends_[index + 1];
    return {std::span(rows).subspan(start.rows, end.rows - start.rows),
            std::span(targets).subspan(start.targets, end.targets - start.targets), end.weight};
  }

  // What has been appended to `rows` and `targets` since the last example.
  Example Pending() const {
    return {std::span(rows).subspan(ends_.back().rows),
            std::span(targets).subspan(ends_.back().targets)};
  }
  void Commit(float weight) { ends_.push_back({rows.size(), targets.size(), weight}); }
  void Discard() {
    rows.resize(ends_.back().rows);
    targets.resize(ends_.back().targets);
  }

  void Append(const Example& example) {
    rows.insert(rows.end(), example.rows.begin(), example.rows.end());
    targets.insert(targets.end(), example.targets.begin(), example.targets.end());
    Commit(example.weight);
  }

  void Clear() {
    ends_.resize(1);
    Discard();
  }

  std::vector<uint32_t> rows;
  std::vector<uint32_t> targets;

 private:
  struct End {
    size_t rows = 0;
    size_t targets = 0;
    float weight = 1;
  };

  std::vector<End> ends_ = {End()};
};

// Turns a block of the training text into examples. Threads share one.
struct Parser {
  std::function<void(std::string_view text, simd::Random random, ExampleList& examples)> parse;
  bool is_random = false;  // If not, every epoch has the same examples.
};

}  // namespace latent::fasttext::minibatch
