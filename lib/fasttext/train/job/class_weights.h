// How much the examples of each label count. A weight below 1 shortens an example's step. Above 1
// the example is repeated, since a longer step could diverge.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

class ClassWeights {
 public:
  ClassWeights() = default;
  // A weight for a label that is not among these is ignored.
  ClassWeights(std::span<const formats::CountedToken> labels, const TrainOptions& options);

  bool any() const { return !weights_.empty(); }

  // The weight of each of these labels, which is 1 unless it was set.
  std::vector<float> Of(std::span<const formats::CountedToken> labels) const;

 private:
  std::map<std::string, float, std::less<>> weights_;
};

// How often an example with these labels is in the text, and the weight of each copy.
size_t CopiesOf(std::span<const float> weights, std::span<const uint32_t> labels);
float WeightOfCopy(std::span<const float> weights, std::span<const uint32_t> labels);

}  // namespace latent::fasttext
