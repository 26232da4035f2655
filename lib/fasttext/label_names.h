// The labels of a model under the names that people use for them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

class LabelNames {
 public:
  // The text of `labels` outlives this.
  LabelNames(std::span<const formats::CountedToken> labels, std::string prefix);

  const std::string& prefix() const { return prefix_; }
  size_t size() const { return full_.size(); }
  std::string_view Full(size_t label) const { return full_[label]; }
  std::string_view Short(size_t label) const { return WithoutPrefix(full_[label]); }
  std::string_view WithoutPrefix(std::string_view name) const {
    return name.starts_with(prefix_) ? name.substr(prefix_.size()) : name;
  }

  // The short name with %XX for whatever is unsafe in a file name. No two are the same.
  std::string FileStem(size_t label) const;

 private:
  std::string prefix_;
  std::vector<std::string_view> full_;
};

// The label that fastText's format can hold for a name: blanks inside the name become underscores.
std::string LabelToken(std::string_view name);

// "1" for "1.0". Any other text is returned whole.
std::string_view WithoutZeroFraction(std::string_view name);

// What all spellings of a label share: "a b" and a_b, 1.0 and 1, or the two forms of an accent.
std::string LabelKey(std::string_view name);

// Finds labels by name, with or without their prefix, and in any spelling.
class LabelIndex {
 public:
  explicit LabelIndex(const LabelNames& names);

  std::optional<uint32_t> FindOne(std::string_view name) const;

  // Failing that, "eng" means "eng_Latn" and every other label that continues with an underscore.
  std::vector<uint32_t> FindAll(std::string_view name) const;

  // FindAll, which throws std::invalid_argument and suggests the nearest label if there is none.
  std::vector<uint32_t> Require(std::string_view name) const;

  // For each label, whether one of the names means it.
  std::vector<bool> Mask(const std::vector<std::string>& names) const;

 private:
  const LabelNames& names_;
  std::unordered_map<std::string, uint32_t> labels_;
  std::unordered_map<std::string_view, std::vector<uint32_t>> families_;
};

}  // namespace latent::fasttext
