// A supervised model, made ready for prediction.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/predict/label_names.h"
#include "lib/fasttext/predict/output_layer.h"

namespace latent::fasttext {

// A classifier is immutable, and shared between threads. The input matrix stays where the model has
// it.
class Classifier {
 public:
  // A model does not store its label prefix. Labels that it knows are recognised without it.
  explicit Classifier(Model model, std::string_view label_prefix = kDefaultLabelPrefix)
      : model_(std::move(model)),
        names_(model_.RequireClassifier().labels, std::string(label_prefix)),
        features_(model_.parts(), label_prefix),
        input_(model_.parts().input),
        output_(model_.parts().settings.loss == formats::Loss::kHierarchical
                    ? MakeTreeLayer(model_.parts())
                    : MakeFlatLayer(model_.parts())) {}

  const Model& model() const { return model_; }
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
