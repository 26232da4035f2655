// A supervised model, opened for prediction.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/fasttext_model.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/output_layer.h"
#include "lib/io/mapped_file.h"

namespace latent::fasttext {

// Immutable, and shared between threads. The input matrix stays in the mapped file.
class Classifier {
 public:
  explicit Classifier(const std::string& path);

  const io::MappedFile& file() const { return file_; }
  size_t labels() const { return model_.labels.size(); }
  std::string_view Label(size_t id) const { return model_.labels[id].text; }

  const Features& features() const { return features_; }
  const InputRows& input() const { return input_; }
  const OutputLayer& output() const { return *output_; }

 private:
  io::MappedFile file_;
  formats::FastTextModel model_;
  Features features_;
  InputRows input_;
  std::unique_ptr<OutputLayer> output_;
};

}  // namespace latent::fasttext
