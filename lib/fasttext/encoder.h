// From texts to hidden vectors: the mean of the input rows that each text stands for.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/row_kernels.h"

namespace latent::fasttext {

struct HiddenStats {
  uint64_t rows = 0;  // A text without any has no prediction.
  // These two are errors of a score, for each unit of the norm of its label's row; see margin.h.
  float error_bound = 0;  // How far fastText's score can be. Zero for fastText's own hidden vector.
  float own_error = 0;    // An estimate of how far the score of exact arithmetic is.
};

// Each text is one example: its line breaks are spaces, and a literal </s> does not end it.
// Each thread has its own encoder.
class Encoder {
 public:
  Encoder() = default;
  virtual ~Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  // Fills one of `stats` for each text, and returns their hidden vectors, which live until the
  // next call. A text's result does not depend on the others, nor on earlier calls.
  virtual RowView Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) = 0;
};

// fastText multiplies by the reciprocal, which rounds differently from dividing.
inline void SumToMean(std::span<float> sum, uint64_t count) {
  if (count > 0) Scale(sum, static_cast<float>(1.0 / count));
}

// Adds the rows in fastText's order, and so gives its bits.
class ExactEncoder final : public Encoder {
 public:
  ExactEncoder(const Features& features, const InputRows& input);

  RowView Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) override;

 private:
  const InputRows& input_;
  ExampleWalker walker_;
  simd::AlignedArray<float> hidden_;
  float* sum_ = nullptr;  // Of the text at hand.
  uint64_t rows_ = 0;
};

// The hidden vector in double precision, which stands for exact arithmetic.
std::vector<double> EncodeInDouble(const Features& features, const InputRows& input,
                                   std::string_view text);

}  // namespace latent::fasttext
