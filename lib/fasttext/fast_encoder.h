// Hidden vectors as sums of cached word sums, which reads far fewer rows but rounds differently.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/word_cache.h"

namespace latent::fasttext {

// A text is the rows of its word n-grams, and then its words in order. It must be no longer than
// kLongestFastText.
class FastEncoder final : public Encoder {
 public:
  static constexpr size_t kDefaultCacheBytes = 128 << 20;

  FastEncoder(const Features& features, const InputRows& input,
              size_t cache_bytes = kDefaultCacheBytes);

  RowView Encode(std::span<const std::string_view> texts, std::span<Encoding> encodings) override;

 private:
  // The words of one text that wait in `slots_`, up to `end`.
  struct Run {
    size_t text;
    size_t end;
  };

  float* Sum(size_t text) { return &sums_[text * cache_.width()]; }
  void Queue(size_t text, std::string_view bytes);
  void AddQueued();
  void AddWordNgrams(size_t text);

  const Features& features_;
  const InputRows& input_;
  WordCache cache_;
  simd::AlignedArray<float> sums_;

  std::vector<Token> tokens_;
  std::vector<uint32_t> slots_;
  std::vector<Run> runs_;

  std::vector<uint32_t> hashes_;
  RowBuffer ngram_rows_;
  float* ngram_sum_ = nullptr;  // Of the text at hand.
};

}  // namespace latent::fasttext
