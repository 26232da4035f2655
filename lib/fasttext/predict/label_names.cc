#include "lib/fasttext/predict/label_names.h"

#include <fmt/format.h>

#include <cctype>
#include <stdexcept>
#include <utility>

#include "formats/text.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

LabelNames::LabelNames(std::span<const formats::CountedToken> labels, std::string prefix)
    : prefix_(std::move(prefix)) {
  for (const formats::CountedToken& label : labels) full_.push_back(label.text);
}

std::vector<std::string> LabelNames::FileNames(const std::string& suffix) const {
  std::vector<std::string> names;
  names.reserve(size());
  for (size_t label = 0; label < size(); ++label) names.push_back(FileStem(label) + suffix);
  return names;
}

std::string LabelNames::FileStem(size_t label) const {
  constexpr size_t kLongest = 200;
  const std::string_view name = Short(label);
  const bool is_utf8 = formats::IsUtf8(name);
  std::string safe;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (safe.size() >= kLongest && (!ContinuesCharacter(byte) || !is_utf8))
      return fmt::format("{}%_{}", safe, label);
    const bool keeps = byte >= 0x80 ? is_utf8
                                    : std::isalnum(byte) != 0 || c == '_' || c == '+' ||
                                          (!safe.empty() && (c == '.' || c == '-'));
    safe += keeps ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return safe.empty() ? "%_" : safe;
}

std::vector<uint32_t> LabelNames::Find(std::string_view name) const {
  const std::string_view wanted = WithoutPrefix(name);
  const std::string family = std::string(wanted) + '_';
  std::vector<uint32_t> relatives;
  for (uint32_t label = 0; label < size(); ++label) {
    if (Short(label) == wanted) return {label};
    if (!wanted.empty() && Short(label).starts_with(family)) relatives.push_back(label);
  }
  if (!relatives.empty()) return relatives;

  std::vector<std::string> known;
  known.reserve(size());
  for (size_t label = 0; label < size(); ++label) known.emplace_back(Short(label));
  throw std::invalid_argument(
      fmt::format("the model has no label {}; the nearest is {}", formats::Quote(wanted),
                  formats::Quote(formats::NearestSpelling(wanted, known, INT32_MAX).value_or(""))));
}

std::vector<bool> LabelNames::Mask(const std::vector<std::string>& names) const {
  std::vector<bool> mask(size());
  for (const std::string& name : names) {
    for (const uint32_t label : Find(name)) mask[label] = true;
  }
  return mask;
}

}  // namespace latent::fasttext
