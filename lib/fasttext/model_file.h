// A model as it lies in its file: fastText's .bin or .ftz, or our compact form.
#pragma once

#include <cstdint>
#include <string>

#include "formats/fasttext_model.h"
#include "lib/io/mapped_file.h"

namespace latent::fasttext {

class ModelFile {
 public:
  explicit ModelFile(const std::string& path);

  const std::string& name() const { return file_.name(); }
  const formats::FastTextModel& model() const { return model_; }

  // Throws unless it is a supervised model with labels.
  const formats::FastTextModel& supervised_model() const;

  // Opening reads little, so that one line is answered at once. Two chores wait until the input is
  // long enough to hide them: mapping every page, and checking the rows of a large compact model.
  // This does those that fall due as the input grows from `bytes_before` to `bytes_after`.
  void PrepareFor(uint64_t bytes_before, uint64_t bytes_after) const;
  void PrepareForAnything() const { PrepareFor(0, UINT64_MAX); }

 private:
  void Verify() const;

  io::MappedFile file_;
  formats::FastTextModel model_;
  uint64_t verify_after_bytes_ = 0;  // Zero if nothing is left to check.
};

}  // namespace latent::fasttext
