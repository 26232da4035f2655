#include "lib/fasttext/label_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/fields.h"
#include "formats/file_name.h"
#include "formats/text.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

LabelNames::LabelNames(std::span<const formats::CountedToken> labels, std::string prefix)
    : prefix_(std::move(prefix)) {
  for (const formats::CountedToken& label : labels) full_.push_back(label.text);
}

std::string LabelNames::FileStem(size_t label) const {
  return formats::SafeFileName(Short(label), label);
}

std::string LabelToken(std::string_view name) {
  std::string token;
  for (name = formats::Stripped(name); !name.empty();) {
    const size_t blank = IsSeparator(name.front()) ? 1 : formats::WideSpaceAt(name);
    token += blank > 0 ? '_' : name.front();
    name.remove_prefix(std::max<size_t>(blank, 1));
  }
  return token;
}

std::string_view WithoutZeroFraction(std::string_view name) {
  const std::string_view whole = name.substr(0, name.find_last_not_of('0'));
  return name.substr(whole.size()).starts_with('.') && formats::ParseNumber<int64_t>(whole) ? whole
                                                                                            : name;
}

std::string LabelKey(std::string_view name) {
  return formats::Composed(WithoutZeroFraction(LabelToken(name)));
}

LabelIndex::LabelIndex(const LabelNames& names) : names_(names) {
  for (uint32_t label = 0; label < names.size(); ++label) {
    const std::string_view name = names.Short(label);
    labels_[std::string(name)] = label;
    labels_.emplace(LabelKey(name), label);
    for (size_t end = name.find('_', 1); end != name.npos; end = name.find('_', end + 1)) {
      families_[name.substr(0, end)].push_back(label);
    }
  }
}

std::optional<uint32_t> LabelIndex::FindOne(std::string_view name) const {
  name = names_.WithoutPrefix(name);
  auto found = labels_.find(std::string(name));
  if (found == labels_.end()) found = labels_.find(LabelKey(name));
  return found == labels_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<uint32_t> LabelIndex::FindAll(std::string_view name) const {
  if (const auto label = FindOne(name)) return {*label};
  const auto family = families_.find(names_.WithoutPrefix(name));
  return family == families_.end() ? std::vector<uint32_t>() : family->second;
}

std::vector<uint32_t> LabelIndex::Require(std::string_view name) const {
  if (std::vector<uint32_t> labels = FindAll(name); !labels.empty()) return labels;
  const std::string_view wanted = names_.WithoutPrefix(name);
  std::vector<std::string> known;
  known.reserve(names_.size());
  for (size_t label = 0; label < names_.size(); ++label) known.emplace_back(names_.Short(label));
  throw std::invalid_argument(
      fmt::format("the model has no label {}; the nearest is {}", formats::Quote(wanted),
                  formats::Quote(formats::NearestSpelling(wanted, known, INT32_MAX).value_or(""))));
}

std::vector<bool> LabelIndex::Mask(const std::vector<std::string>& names) const {
  std::vector<bool> mask(names_.size());
  for (const std::string& name : names) {
    for (const uint32_t label : Require(name)) mask[label] = true;
  }
  return mask;
}

}  // namespace latent::fasttext
