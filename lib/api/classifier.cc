#include "lib/api/classifier.h"

#include <cmath>
#include <span>
#include <stdexcept>

#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent {

struct Classifier::Impl {
  explicit Impl(const std::string& path) : classifier(fasttext::Model(path)) {
    classifier.model().Populate();
  }

  fasttext::Classifier classifier;
};

Classifier::Classifier(const std::string& path) : impl_(std::make_shared<const Impl>(path)) {}

std::vector<std::string> Classifier::Labels() const {
  const fasttext::LabelNames& names = impl_->classifier.names();
  std::vector<std::string> labels(names.size());
  for (size_t label = 0; label < labels.size(); ++label) labels[label] = names.Full(label);
  return labels;
}

std::vector<Classifier::Prediction> Classifier::Predict(std::string_view text, size_t k,
                                                        float threshold) const {
  if (k == 0) throw std::invalid_argument("k must be at least 1");
  if (std::isnan(threshold)) throw std::invalid_argument("the threshold is not a number");
  const fasttext::Classifier& classifier = impl_->classifier;
  fasttext::Predictor predictor(classifier, {.k = k, .threshold = threshold}, /*cache=*/nullptr);
  std::vector<Prediction> predictions;
  predictor.Predict(
      {&text, 1}, [&](size_t /*index*/, std::span<const fasttext::Prediction> ranked) {
        for (const fasttext::Prediction& prediction : ranked) {
          predictions.push_back(
              {std::string(classifier.names().Full(prediction.label)), prediction.probability()});
        }
      });
  return predictions;
}

}  // namespace latent
