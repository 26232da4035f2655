// From texts to hidden vectors: the mean of the input rows that each text stands for.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/row_kernels.h"

namespace latent::fasttext {

struct HiddenStats {
  uint64_t rows = 0;  // A text without any has no prediction.
  // The scale of the difference from fastText's hidden vector; see margin.h. Zero if it has none.
  float noise = 0;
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

}  // namespace latent::fasttext
