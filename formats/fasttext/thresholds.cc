#include "formats/fasttext/thresholds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr std::string_view kSeparators = " \t:,;=";

std::string_view Trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

// Without a comment or the separators around it, and with a point for the comma of "en;0,65".
std::string Tidied(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    const size_t space = WideSpaceAt(line);
    text += space > 0 ? ' ' : line.front();
    line.remove_prefix(std::max<size_t>(space, 1));
  }
  text = std::string(Trim(std::string_view(text).substr(0, text.find(" #")), kSeparators));
  const size_t last = text.find_last_of(" \t;\"", text.size() - 2);
  const std::string_view number = std::string_view(text).substr(last + 1);
  if (last != std::string::npos && (number.starts_with("0,") || number.starts_with("1,"))) {
    text[last + 2] = '.';
  }
  return text;
}

// What YAML, JSON and Excel put around the entries.
bool IsFrame(std::string_view line) {
  return line.empty() || line.starts_with('#') || line == "---" || line == "{" || line == "}" ||
         line == "sep";
}

bool MentionsThresholds(std::string_view heading) {
  constexpr std::array kWords = {"thresh", "score", "prob", "confidence", "cutoff", "min", "value"};
  if (heading.starts_with('#')) return false;  // A spreadsheet's #VALUE! is a failed entry.
  const std::string lower = LowerCase(heading);
  return std::ranges::any_of(kWords,
                             [&](const char* word) { return lower.find(word) != lower.npos; });
}

}  // namespace

std::vector<LabelThreshold> ParseThresholds(std::string_view text) {
  constexpr std::string_view kQuotes = "\"'";
  std::vector<LabelThreshold> thresholds;
  bool first = true;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view typed = TakeLine(text);
    const std::string tidied = Tidied(typed);
    const std::string_view line = tidied;
    if (IsFrame(line)) continue;

    const size_t cut = line.find_last_of(kSeparators) + 1;
    const auto value = ParseNumber<double>(Trim(line.substr(cut), kQuotes));
    if (std::exchange(first, false) && !value && MentionsThresholds(line.substr(cut))) continue;
    const std::string_view label = Trim(Trim(line.substr(0, cut), kSeparators), kQuotes);
    if (!value || !(*value >= 0 && *value <= 1) || label.empty() ||
        std::ranges::any_of(label, IsWhitespace)) {
      throw FormatError(
          fmt::format("expected a label and a number from 0 to 1, as in 'en 0.65', not {}",
                      Quote(Trimmed(typed))),
          number);
    }
    thresholds.push_back({std::string(label), *value, number});
  }
  if (thresholds.empty()) throw FormatError("holds no thresholds");
  return thresholds;
}

}  // namespace latent::formats
