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

namespace latent::fasttext {

// A classifier is immutable, and shared between threads. The input matrix stays where the model has
// it.
class Classifier {
 public:
  // An empty `label_prefix` stands for the one that the model's labels have.
  explicit Classifier(Model model, const std::string& label_prefix = "")
      : model_(std::move(model)),
        names_(model_.RequireClassifier().labels,
               label_prefix.empty() ? model_.LabelPrefix() : label_prefix),
        features_(model_.parts(), names_.prefix()),
        input_(model_.parts().input),
        output_(model_.parts().settings.loss == formats::Loss::kHierarchical
                    ? MakeTreeLayer(model_.parts())
                    : MakeFlatLayer(model_.parts())) {}

  const Model& model() const { return model_; }
  bool sums_to_one() const {
    const formats::Loss loss = model_.parts().settings.loss;
    return loss == formats::Loss::kSoftmax || loss == formats::Loss::kHierarchical;
  }
  const LabelNames& names() const { return names_; }
  const Features& features() const { return features_; }
  const InputRows& input() const { return input_; }
  const OutputLayer& output() const { return *output_; }

 private:
  Model model_;
  LabelNames names_;
  Features features_;
  InputRows input_;
  std::unique_ptr<OutputLayer> output_;
};

}  // namespace latent::fasttext
