// The sum of each distinct word's rows, kept so that a word costs one row when it comes again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/token_table.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// What margin.h needs to know about a sum of rows. It follows the sum in memory and holds only
// floats that add up, so adding two sums adds their tallies too.
struct Tally {
  static constexpr size_t kFloats = 16;

  float rows;
  float magnitude;
  float sketch[kFloats - 2];  // A count sketch of the row numbers (Charikar et al., 2002).

  static Tally& After(float* sum, size_t dim) { return *reinterpret_cast<Tally*>(sum + dim); }

  void Count(std::span<const uint32_t> ids);

  // Estimates the sum over rows of the square of how often each was counted.
  float SquaredRepeats() const;
};

// A sum depends on the word alone, never on what else is in the cache. Each thread has its own.
class WordCache {
 public:
  WordCache(const Features& features, const InputRows& input, size_t bytes);

  // Floats for each word: its sum, its Tally, and padding.
  size_t width() const { return width_; }
  RowView sums() { return MutableRows{sums_.data(), width_}.view(); }

  void Prefetch(const Token& token) const { words_.Prefetch(token); }

  // The token's row in sums(), which is complete after Settle. A label's is all zeros.
  uint32_t Find(const Token& token) {
    const uint32_t slot = words_.Find(token);
    return slot != TokenTable::kAbsent ? slot : Add(token);
  }

  // Whether enough new words have gathered to make reading their rows together worth while.
  bool ripe() const { return words_.size() >= ripe_at_ || uses_.size() >= kMostUses; }

  // Reads the rows of the new words. It must follow as soon as the cache is ripe.
  void Settle();

  // Forgets every word, if the next batch might not fit.
  void MakeRoom();

 private:
  static constexpr size_t kMostUses = 1 << 20;

  uint32_t Add(const Token& token);
  void SortUses();

  const Features& features_;
  const InputRows& input_;
  size_t width_;
  size_t capacity_;
  size_t batch_;

  TokenTable words_;
  simd::AlignedArray<float> sums_;

  size_t settled_ = 0;
  size_t ripe_at_;
  RowBuffer new_rows_;
  std::vector<RowUse> uses_;
  std::vector<RowUse> sorted_uses_;
};

}  // namespace latent::fasttext
