// A model with whatever keeps its views alive: a mapped file, or the arrays that it was made in.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

// Copies share their storage, so a copy can be given new parts and keep the others.
class Model {
 public:
  Model() = default;
  // Parses fastText's .bin or .ftz, or our compact form, whose checksums are verified. The caller
  // keeps the bytes alive, as with Keep. If they are mapped, `populate` maps all their pages.
  Model(std::string name, std::string_view bytes, std::function<void()> populate = {});

  void Write(const formats::ByteSink& sink) const;

  const std::string& name() const { return name_; }            // For messages.
  std::string_view file_bytes() const { return file_bytes_; }  // Empty unless it was parsed.
  bool is_compact() const { return std::holds_alternative<formats::CompactMatrix>(parts_.input); }
  formats::FastTextModel& parts() { return parts_; }
  const formats::FastTextModel& parts() const { return parts_; }

  // The rate at which training started. A file does not store it.
  std::optional<double> lr() const { return lr_; }
  void set_lr(double lr) { lr_ = lr; }

  // The parts, if this is a supervised model with labels; otherwise it throws.
  const formats::FastTextModel& RequireClassifier() const;

  // A model does not store the prefix that it was trained with, but its labels show it. A `given`
  // one is returned, or is an OptionError if the labels do not start with it.
  std::string LabelPrefix(const std::string& given = "") const;

  // Takes over storage for the parts to point into. The storage never moves again.
  template <class Storage>
  Storage& Keep(Storage storage) {
    const auto kept = std::make_shared<Storage>(std::move(storage));
    storage_.push_back(kept);
    return *kept;
  }

  // Maps every page, unless the input so far is only a few lines, which are answered at once.
  void Populate(uint64_t input_bytes = UINT64_MAX) const;

 private:
  formats::FastTextModel parts_;
  std::string name_ = "the new model";
  std::string_view file_bytes_;
  std::optional<double> lr_;
  std::function<void()> populate_;
  std::vector<std::shared_ptr<void>> storage_;
};

}  // namespace latent::fasttext
