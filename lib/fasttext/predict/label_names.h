// The labels of a model under the names that people use for them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

class LabelNames {
 public:
  // The text of `labels` outlives this.
  LabelNames(std::span<const formats::CountedToken> labels, std::string prefix);

  size_t size() const { return full_.size(); }
  std::string_view Full(size_t label) const { return full_[label]; }
  std::string_view Short(size_t label) const { return WithoutPrefix(full_[label]); }
  std::string_view WithoutPrefix(std::string_view name) const {
    return name.starts_with(prefix_) ? name.substr(prefix_.size()) : name;
  }

  // The short names with %XX for whatever is unsafe in a file name. No two are the same.
  std::vector<std::string> FileNames(const std::string& suffix) const;

  // The label of this name, with or without its prefix. Failing that, "eng" means "eng_Latn" and
  // every other label that continues with an underscore. If there is none, throws
  // std::invalid_argument and suggests the nearest.
  std::vector<uint32_t> Find(std::string_view name) const;

  // For each label, whether one of the names means it.
  std::vector<bool> Mask(const std::vector<std::string>& names) const;

 private:
  std::string FileStem(size_t label) const;

  std::string prefix_;
  std::vector<std::string_view> full_;
};

}  // namespace latent::fasttext
