// A supervised model, made ready for prediction.
#pragma once

#include <memory>
#include <string>

#include "formats/fasttext_model.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/label_names.h"
#include "lib/fasttext/model_file.h"
#include "lib/fasttext/output_layer.h"

namespace latent::fasttext {

// Immutable, and shared between threads. The input matrix stays in the mapped file.
class Classifier {
 public:
  // A model does not store its label prefix. Labels that it knows are recognised without it.
  explicit Classifier(const std::string& path, std::string_view label_prefix = kDefaultLabelPrefix)
      : file_(path),
        names_(file_.supervised_model().labels, std::string(label_prefix)),
        features_(file_.model(), label_prefix),
        input_(file_.model().input),
        output_(file_.model().settings.loss == formats::Loss::kHierarchical
                    ? MakeTreeLayer(file_.model())
                    : MakeFlatLayer(file_.model())) {}

  const ModelFile& file() const { return file_; }
  const LabelNames& names() const { return names_; }
  const Features& features() const { return features_; }
  const InputRows& input() const { return input_; }
  const OutputLayer& output() const { return *output_; }

 private:
  ModelFile file_;
  LabelNames names_;
  Features features_;
  InputRows input_;
  std::unique_ptr<OutputLayer> output_;
};

}  // namespace latent::fasttext
