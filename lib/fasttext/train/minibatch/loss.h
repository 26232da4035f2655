// From an example's hidden vector to the errors of the output rows, for each of the four losses.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/train/job/negative_sampler.h"
#include "lib/fasttext/train/minibatch/example_list.h"
#include "lib/fasttext/train/minibatch/kernels.h"

namespace latent::fasttext::minibatch {

// What some output rows should have answered less what they did, times their weights.
struct Errors {
  WeightedRows rows() const { return {{ids.data(), count}, values.data()}; }

  size_t count = 0;
  std::vector<uint32_t> ids;  // These two may be longer than `count`.
  std::vector<float> values;
};

// Most of the smallest errors are left out, and the others enlarged to keep the mean. Threads share
// one loss. Both ways to find errors throw Diverged if a score is not a number.
class Loss {
 public:
  // Negative samples are drawn by the counts of `sampled`, which stand for the model's targets. Any
  // `offsets` are added to the scores of the output rows.
  Loss(const formats::FastTextModel& model, std::span<const formats::CountedToken> sampled,
       std::vector<float> offsets = {});

  // Softmax and one-vs-all score every target.
  bool is_dense() const { return !tree_ && !sampler_; }

  // `scores` are padded to a multiple of kRowAlignment, and are overwritten. If there is a `value`,
  // it gets the loss.
  void FromScores(const Example& example, std::span<float> scores, simd::Random& random,
                  Errors& errors, double* value) const;

  // For the other two, which score the rows that they choose.
  struct Scratch {
    std::vector<uint32_t> ids;
    std::vector<float> weights;  // Negative for a row that should answer no.
    std::vector<float> scores;
  };
  void FromHidden(const Example& example, const float* hidden, MutableRows output,
                  simd::Random& random, Scratch& scratch, Errors& errors, double* value) const;

 private:
  struct Branch {
    uint32_t row;
    float sign;
  };

  void ChooseRows(const Example& example, simd::Random& random, Scratch& scratch) const;

  formats::Loss kind_;
  size_t targets_;
  size_t negatives_;
  std::vector<float> offsets_;
  std::optional<HuffmanTree> tree_;
  std::optional<NegativeSampler> sampler_;
};

}  // namespace latent::fasttext::minibatch
