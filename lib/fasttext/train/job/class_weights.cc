#include "lib/fasttext/train/job/class_weights.h"

#include <algorithm>
#include <cmath>

#include "lib/fasttext/label_names.h"

namespace latent::fasttext {
namespace {

// An example has the largest weight of its labels.
float WeightOf(std::span<const float> weights, std::span<const uint32_t> labels) {
  float weight = labels.empty() ? 1 : 0;
  for (const uint32_t label : labels) weight = std::max(weight, weights[label]);
  return weight;
}

}  // namespace

ClassWeights::ClassWeights(std::span<const formats::CountedToken> labels,
                           const TrainOptions& options) {
  if (!options.balance && options.weights.empty()) return;
  double mean_count = 0;
  for (const formats::CountedToken& label : labels) mean_count += 1.0 * label.count / labels.size();
  for (const auto& [text, count] : labels)
    weights_.emplace(text, options.balance ? mean_count / count : 1);

  const LabelNames names(labels, options.label);
  const LabelIndex index(names);
  for (const auto& [name, weight] : options.weights) {
    for (const uint32_t label : index.FindAll(name))
      weights_.find(labels[label].text)->second *= weight;
  }
}

std::vector<float> ClassWeights::Of(std::span<const formats::CountedToken> labels) const {
  std::vector<float> weights(labels.size(), 1);
  for (size_t label = 0; label < labels.size(); ++label) {
    const auto found = weights_.find(labels[label].text);
    if (found != weights_.end()) weights[label] = found->second;
  }
  return weights;
}

size_t CopiesOf(std::span<const float> weights, std::span<const uint32_t> labels) {
  return std::ceil(WeightOf(weights, labels));
}

float WeightOfCopy(std::span<const float> weights, std::span<const uint32_t> labels) {
  return WeightOf(weights, labels) / static_cast<float>(CopiesOf(weights, labels));
}

}  // namespace latent::fasttext
