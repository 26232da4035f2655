// One step of stochastic gradient descent, for each of the four losses, with fastText's rounding.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/fasttext/sigmoid_table.h"
#include "lib/fasttext/train/job/negative_sampler.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext::sequential {

class Learner {
 public:
  Learner(const formats::FastTextModel& model, MutableRows input, MutableRows output,
          Random random);

  // fastText draws everything from one generator.
  Random& random() { return random_; }

  // A moving average over a sample of the steps; NaN before the first.
  double loss() const { return mean_loss_; }

  // Learns that these rows, of which there are some, mean targets[chosen]; with ova, all targets.
  // Throws Diverged if a score is not a number.
  void Learn(std::span<const uint32_t> rows, std::span<const uint32_t> targets, size_t chosen,
             float rate);

  // Learn, for a label drawn at random. An example with nothing to learn is passed over.
  void LearnAnyOf(std::span<const uint32_t> rows, std::span<const uint32_t> labels, float rate);

 private:
  void ChooseRows(std::span<const uint32_t> targets, size_t chosen);
  void ChooseRow(uint32_t row, float truth);
  void TrainRows(size_t first, size_t count, float rate);
  void MeasureLoss();

  MutableRows input_;
  MutableRows output_;
  size_t targets_;
  formats::FastTextSettings settings_;
  SigmoidTable sigmoid_;
  std::optional<HuffmanTree> tree_;
  std::optional<NegativeSampler> sampler_;
  Random random_;
  uint64_t steps_ = 0;
  double mean_loss_ = NAN;
  simd::AlignedArray<float> hidden_;
  simd::AlignedArray<float> gradient_;

  // The output rows of this step, what each should answer, and what it did answer.
  std::vector<uint32_t> rows_;
  std::vector<float> truths_;
  std::vector<float> answers_;
  // The output rows that need to move, and how fast.
  std::vector<uint32_t> moving_rows_;
  std::vector<float> rates_;
};

}  // namespace latent::fasttext::sequential
