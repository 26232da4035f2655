#include "formats/thresholds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kSeparators = " \t:,;=";

constexpr std::array kHeadingWords = {"thresh", "score", "prob", "confidence",
                                      "cutoff", "min",   "value"};

std::string_view Trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view Unquote(std::string_view text) { return Trim(text, "\"'"); }

bool IsHeading(std::string_view field) {
  std::string lower(field);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto mentions = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return std::any_of(kHeadingWords.begin(), kHeadingWords.end(), mentions);
}

}  // namespace

std::vector<LabelThreshold> ParseThresholds(std::string_view text) {
  std::vector<LabelThreshold> thresholds;
  bool first = true;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = TakeLine(text);
    const std::string_view line = Trim(whole.substr(0, whole.find(" #")), kSeparators);
    if (line.empty() || line.starts_with('#') || line == "---") continue;

    const size_t cut = line.find_last_of(kSeparators) + 1;
    const auto value = ParseNumber<double>(Unquote(line.substr(cut)));
    if (std::exchange(first, false) && !value && IsHeading(line.substr(cut))) continue;
    const std::string_view label = Unquote(Trim(line.substr(0, cut), kSeparators));
    if (!value || !(*value >= 0 && *value <= 1) || label.empty() ||
        label.find_first_of(kBlanks) != std::string_view::npos) {
      throw FormatError(
          fmt::format("expected a label and a number from 0 to 1, as in 'en 0.65', not {}",
                      Quote(line)),
          number);
    }
    thresholds.push_back({std::string(label), *value, number});
  }
  if (thresholds.empty()) throw FormatError("holds no thresholds");
  return thresholds;
}

}  // namespace latent::formats
