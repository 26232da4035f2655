#include "formats/fasttext/thresholds.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/json_record.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

using Thresholds = std::vector<LabelThreshold>;
using IsLabel = std::function<bool(std::string_view)>;

constexpr std::array kLabelColumns = {"label", "language", "lang", "class", "category"};
constexpr std::array kValueColumns = {"threshold",      "thresholds",  "score", "min_score",
                                      "language_score", "probability", "prob",  "confidence",
                                      "cutoff",         "min",         "value"};

std::optional<double> ParseScore(std::string_view text) {
  std::string digits(Stripped(text));
  std::ranges::replace(digits, ',', '.');
  const auto value = ParseNumber<double>(digits);
  return value >= 0 && value <= kMaxScore ? value : std::nullopt;
}

LabelThreshold Entry(std::string_view label, std::string_view number, uint64_t line) {
  label = Stripped(label);
  if (const auto value = ParseScore(number); value && !label.empty())
    return {std::string(label), *value, line};
  throw FormatError(
      fmt::format("expected a label and a number from 0 to 1, as in 'en 0.65', not {}",
                  Quote(Trimmed(fmt::format("{} {}", label, number)))),
      line);
}

bool OpensWithLabel(std::string_view line, const IsLabel& is_label) {
  line = Stripped(line);
  return is_label(line.substr(0, line.find_first_of(" \t,;:=")));
}

// Collects the keys and values of YAML documents. Whatever is not a scalar counts as an empty one.
struct YamlScalars : YAML::EventHandler {
  using Mark = YAML::Mark;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(const Mark& /*mark*/) override { is_mapping = false; }
  void OnScalar(const Mark& mark, const std::string& /*tag*/, Anchor /*anchor*/,
                const std::string& text) override {
    scalars.emplace_back(text, mark.line + 1);
  }
  void OnNull(const Mark& mark, Anchor anchor) override { OnScalar(mark, "", anchor, ""); }
  void OnAlias(const Mark& mark, Anchor anchor) override { OnNull(mark, anchor); }
  void OnSequenceStart(const Mark& mark, const std::string& /*tag*/, Anchor anchor,
                       Style /*style*/) override {
    OnNull(mark, anchor);
  }
  void OnMapStart(const Mark& mark, const std::string& /*tag*/, Anchor anchor,
                  Style /*style*/) override {
    if (!is_mapping) {
      is_mapping = true;
      if (scalars.size() % 2 == 0) return;
    }
    if (scalars.size() != 1) return OnNull(mark, anchor);
    scalars.clear();  // One key, such as "thresholds", may hold all the entries.
  }
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}
  void OnDocumentEnd() override {}

  bool is_mapping = false;
  std::vector<std::pair<std::string, uint64_t>> scalars;  // Each with its line.
};

std::optional<Thresholds> ReadMapping(std::string_view text, const IsLabel& is_label) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = Stripped(TakeLine(rest));
    if (line.starts_with('#') && OpensWithLabel(line, is_label)) return std::nullopt;
  }
  std::istringstream stream{std::string(text)};
  YamlScalars yaml;
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(yaml);) {
      if (!yaml.is_mapping) return std::nullopt;
    }
  } catch (const YAML::Exception& error) {
    if (Stripped(text).starts_with('{'))
      throw FormatError("not valid JSON: " + error.msg, error.mark.line + 1);
    return std::nullopt;
  }
  Thresholds entries;
  for (size_t i = 0; i + 1 < yaml.scalars.size(); i += 2) {
    entries.push_back(
        Entry(yaml.scalars[i].first, yaml.scalars[i + 1].first, yaml.scalars[i].second));
  }
  return entries;
}

// A line's label and number: two cells of a row, or else what lies around its last blank or sign.
std::pair<std::string, std::string> SplitLine(std::string_view line, const IsLabel& is_label) {
  line = Stripped(line.substr(0, line.find(" #")));
  size_t cut = line.size();
  while (cut > 0 && std::string_view(" \t:=").find(line[cut - 1]) == line.npos &&
         WideSpaceAt(line.substr(cut - 1)) == 0)
    --cut;
  std::string_view label = Stripped(line.substr(0, cut > 0 ? cut - 1 : line.size()));
  if (label.ends_with(':') || label.ends_with('=')) label.remove_suffix(1);
  std::pair<std::string, std::string> pair(
      label, cut == 0
                 ? ""
                 : line.substr(cut - 1 + std::max<size_t>(WideSpaceAt(line.substr(cut - 1)), 1)));
  if (is_label(Stripped(label)) && ParseScore(pair.second)) return pair;

  for (const char separator : {'\t', ';', ','}) {
    if (line.find(separator) == line.npos) continue;
    std::vector<std::string> cells;
    ForEachRow(line, separator, [&](auto row) { cells.assign(row.begin(), row.end()); });
    std::erase(cells, "");
    if (cells.size() == 2) return {cells[0], cells[1]};
  }
  return pair;
}

// Above a header, the lines that do not open with a label are its title.
Thresholds ReadLines(std::string_view text, const IsLabel& is_label, bool is_title) {
  Thresholds entries;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = Stripped(TakeLine(text));
    const bool is_frame = is_title || line.starts_with('#') || line.starts_with("sep=") ||
                          line.find_first_not_of(",;-\"") == line.npos;
    if (is_frame && !OpensWithLabel(line, is_label)) continue;
    try {
      const auto [label, value] = SplitLine(line, is_label);
      if (!is_label(label) && std::ranges::count(kValueColumns, LowerCase(value)) > 0) continue;
      entries.push_back(Entry(label, value, number));
    } catch (const FormatError& error) {
      throw FormatError(error.what(), number);
    }
  }
  return entries;
}

std::optional<Thresholds> ReadTable(std::string_view text, const IsLabel& is_label) {
  for (const std::string value_name : kValueColumns) {
    for (const std::string label_name : kLabelColumns) {
      const auto header = FindHeader(text, std::array{label_name, value_name});
      if (!header) continue;
      const size_t label = *header->Find(label_name);
      const size_t value = *header->Find(value_name);
      Thresholds entries = ReadLines(text.substr(0, header->begin), is_label, /*is_title=*/true);
      std::string_view rest = text.substr(header->end);
      for (uint64_t line = 1 + std::count(text.begin(), rest.begin(), '\n'); !rest.empty();) {
        const std::string_view row = rest.substr(0, RowLength(rest, header->separator));
        rest.remove_prefix(row.size());
        const auto add = [&](std::span<const std::string_view> cells) {
          if (cells[0].starts_with('#') && !OpensWithLabel(cells[0], is_label)) return;
          const bool fits =
              std::max(label, value) < cells.size() &&
              std::all_of(cells.begin() + std::min(header->names.size(), cells.size()), cells.end(),
                          std::mem_fn(&std::string_view::empty));
          if (!fits) Entry(row, "", line);
          if (cells[value] != header->names[value])
            entries.push_back(Entry(cells[label], cells[value], line));
        };
        ForEachRow(row, header->separator, add, line);
        line += std::ranges::count(row, '\n');
      }
      return entries;
    }
  }
  return std::nullopt;
}

}  // namespace

Thresholds ParseThresholds(std::string_view text, const IsLabel& is_label) {
  std::optional<Thresholds> entries = ReadTable(text, is_label);
  if (!entries) entries = ReadMapping(text, is_label);
  if (!entries) entries = ReadLines(text, is_label, /*is_title=*/false);
  if (entries->empty()) throw FormatError("holds no thresholds");
  return *entries;
}

std::string SpellThresholds(std::span<const LabelThreshold> thresholds) {
  std::string text = "{";
  for (const LabelThreshold& each : thresholds) {
    text += fmt::format("{}\n  {}: {}", &each == thresholds.data() ? "" : ",",
                        JsonString(each.label), each.value);
  }
  return text + "\n}\n";
}

}  // namespace latent::formats
