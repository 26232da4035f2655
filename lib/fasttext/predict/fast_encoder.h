// Hidden vectors as sums of cached word sums, which reads far fewer rows but rounds differently.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/word_adder.h"

namespace latent::fasttext {

// A text is the rows of its word n-grams, and then its words in order. It must be no longer than
// kMaxFastPathBytes.
class FastEncoder final : public Encoder {
 public:
  FastEncoder(const Features& features, const InputRows& input, WordCache& cache);

  RowView Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) override;

 private:
  void AddWordNgrams(float* sum);

  const Features& features_;
  const InputRows& input_;
  WordAdder adder_;
  simd::AlignedArray<float> sums_;

  // All of the text at hand.
  std::vector<Token> tokens_;
  std::vector<uint32_t> hashes_;
  RowBuffer ngram_rows_;
  float* ngram_sum_ = nullptr;
};

}  // namespace latent::fasttext
