// One step of stochastic gradient descent, for each of the four losses, with fastText's rounding.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "formats/remedy.h"
#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/fasttext/sigmoid_table.h"
#include "lib/fasttext/train/negative_sampler.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

struct Diverged : formats::JobError {
  Diverged() : JobError("training diverged, and the weights are no longer numbers", "lower -lr") {}
};

// What all the threads share. As in fastText they update the two matrices without locks (Hogwild;
// Niu et al., 2011), so several threads give a slightly different model each time.
struct Network {
  Network(const formats::FastTextModel& model, MutableRows input_rows, MutableRows output_rows,
          bool with_negatives);

  MutableRows input;
  MutableRows output;
  size_t targets;
  bool supervised;
  formats::Loss loss;
  int negatives;
  bool learns_unlabelled;  // Under ova, an example without labels can be a negative one for all.
  SigmoidTable sigmoid;
  std::optional<HuffmanTree> tree;
  std::optional<NegativeSampler> sampler;
};

// Each thread has its own learner.
class Learner {
 public:
  // Unless the learner is `exact`, most of the smallest updates are left out, and the others
  // enlarged to make up for them. That spares the threads from passing the same rows back and
  // forth.
  Learner(const Network& network, Random random, bool exact);

  // fastText draws everything in a thread from one generator.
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
  bool SurvivesRoulette(float size, float small);

  const Network& network_;
  Random random_;
  bool exact_;
  uint32_t roulette_ = 0;  // Decides which small updates are made.
  float total_error_ = 0;  // Of the output rows that this step has moved.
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

}  // namespace latent::fasttext
