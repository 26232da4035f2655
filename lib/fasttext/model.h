// A model with whatever keeps its views alive: a mapped file, or the arrays that it was made in.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/io/mapped_file.h"

namespace latent::fasttext {

// Copies share their storage, so a copy can be given new parts and keep the others.
class Model {
 public:
  Model() = default;
  // fastText's .bin or .ftz, or our compact form.
  explicit Model(const std::string& path);

  std::string name() const { return file_ ? file_->name() : "the new model"; }
  formats::FastTextModel& parts() { return parts_; }
  const formats::FastTextModel& parts() const { return parts_; }

  // The parts, if this is a supervised model with labels; otherwise it throws.
  const formats::FastTextModel& RequireClassifier() const;

  // Takes over storage for the parts to point into. It never moves again.
  template <class Storage>
  Storage& Keep(Storage storage) {
    const auto kept = std::make_shared<Storage>(std::move(storage));
    storage_.push_back(kept);
    return *kept;
  }

  // Opening reads little, so that one line is answered at once. Two chores wait until the input is
  // more than a few lines: mapping every page, and checking the rows of a large compact model.
  // This does those that fall due as the input grows from `bytes_before` to `bytes_after`.
  void PrepareFor(uint64_t bytes_before, uint64_t bytes_after) const;
  void PrepareForAnything() const { PrepareFor(0, UINT64_MAX); }

 private:
  void Verify() const;

  formats::FastTextModel parts_;
  std::optional<io::MappedFile> file_;
  std::vector<std::shared_ptr<void>> storage_;
  bool unverified_ = false;
};

}  // namespace latent::fasttext
