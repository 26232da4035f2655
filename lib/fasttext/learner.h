// One step of stochastic gradient descent, for each of the four losses, with fastText's rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/fasttext_model.h"
#include "lib/fasttext/examples.h"
#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/negative_sampler.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/fasttext/sigmoid_table.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// What all the threads share. As in fastText they update the two matrices without locks (Hogwild;
// Niu et al., 2011), so several threads give a slightly different model each time.
struct Network {
  Network(const formats::FastTextModel& model, MutableRows input_rows, MutableRows output_rows);

  MutableRows input;
  MutableRows output;
  size_t targets;
  formats::Loss loss;
  int negatives;
  SigmoidTable sigmoid;
  std::optional<HuffmanTree> tree;
  std::optional<NegativeSampler> sampler;
};

// Each thread has its own.
class Learner {
 public:
  // An output row whose error is no more than `negligible_error` is left alone. Zero is exact.
  Learner(const Network& network, Random random, float negligible_error);

  // The example teaches something. Throws if the weights have diverged.
  void Learn(const Example& example, float rate);

  // It costs logarithms, so it is computed only on request.
  double LastLoss() const;

 private:
  void ChooseRows(std::span<const uint32_t> labels);
  void ChooseRow(uint32_t row, float truth);
  void TrainRows(size_t first, size_t count, float rate);

  const Network& network_;
  Random random_;
  float negligible_error_;
  simd::AlignedArray<float> hidden_;
  simd::AlignedArray<float> gradient_;

  // The output rows of this step, what each should answer, and what it did answer.
  std::vector<uint32_t> rows_;
  std::vector<float> truths_;
  std::vector<float> answers_;
  // Those of them that need to move, and how fast.
  std::vector<uint32_t> moving_rows_;
  std::vector<float> rates_;
};

}  // namespace latent::fasttext
