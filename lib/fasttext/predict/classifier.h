// A supervised model, made ready for prediction.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/label_names.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/fasttext/predict/term_source.h"

namespace latent::fasttext {

// Threads share a classifier, and with it the tables that the fast path fills as it goes. The input
// matrix stays where the model has it.
class Classifier {
 public:
  // An empty `label_prefix` stands for the one that the model's labels have.
  explicit Classifier(Model model, const std::string& label_prefix = "",
                      size_t cache_bytes = WordCache::kDefaultBytes)
      : model_(std::move(model)),
        names_(model_.RequireClassifier().labels,
               label_prefix.empty() ? model_.LabelPrefix() : label_prefix),
        features_(model_.parts(), names_.prefix()),
        input_(model_.parts().input) {
    const OutputRows rows(model_.parts().output);
    largest_norm_ = rows.largest_norm();
    output_ = MakeOutputLayer(model_.parts(), rows);
    terms_ = std::make_unique<TermSource>(input_, rows, cache_bytes);
    fast_output_ =
        terms_->is_projected() ? MakeOutputLayer(model_.parts(), rows.Identity()) : output_;
  }
  Classifier(const Classifier&) = delete;
  Classifier& operator=(const Classifier&) = delete;

  const Model& model() const { return model_; }
  bool sums_to_one() const {
    const formats::Loss loss = model_.parts().settings.loss;
    return loss == formats::Loss::kSoftmax || loss == formats::Loss::kHierarchical;
  }
  const LabelNames& names() const { return names_; }
  const Features& features() const { return features_; }
  const InputRows& input() const { return input_; }
  const OutputLayer& output() const { return *output_; }
  float largest_norm() const { return largest_norm_; }  // Among the output rows.

  // What the fast path sums, and the layer that ranks those sums.
  const TermSource& terms() const { return *terms_; }
  const OutputLayer& fast_output() const { return *fast_output_; }

 private:
  Model model_;
  LabelNames names_;
  Features features_;
  InputRows input_;
  float largest_norm_ = 0;
  std::shared_ptr<OutputLayer> output_;
  std::unique_ptr<TermSource> terms_;
  std::shared_ptr<OutputLayer> fast_output_;
};

}  // namespace latent::fasttext
