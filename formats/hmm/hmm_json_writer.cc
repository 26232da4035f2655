// The writing half of hmm_json.h.

#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/format_error.h"
#include "formats/hmm/hmm_json.h"
#include "formats/json_record.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

// The items of a list or an object, on as many lines as they need.
class WrappedItems {
 public:
  // `opening` is all of the line before the first item.
  explicit WrappedItems(std::string opening) : text_(std::move(opening)) {}

  void Add(std::string_view item) {
    constexpr size_t kWidth = 96;
    if (!is_empty_ && text_.size() - line_start_ + item.size() > kWidth) {
      line_start_ = text_.size() + 2;
      text_ += ",\n     ";
    } else if (!is_empty_) {
      text_ += ", ";
    }
    text_ += item;
    is_empty_ = false;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  size_t line_start_ = 0;
  bool is_empty_ = true;
};

std::string JsonName(std::string_view name) {
  if (!IsUtf8(name)) {
    throw FormatError(fmt::format("the name {} is not UTF-8, which JSON needs", Quote(name)));
  }
  return JsonString(name);
}

std::string FormatNames(const std::string& opening, const std::vector<std::string>& names) {
  WrappedItems items(opening + '[');
  for (const std::string& name : names) items.Add(JsonName(name));
  return items.text() + ']';
}

std::string FormatAlphabet(const std::string& opening, const Alphabet& alphabet) {
  return alphabet.is_numbers() ? opening + std::to_string(alphabet.size())
                               : FormatNames(opening, alphabet.Names());
}

bool PrefersSparseForm(std::span<const Distribution> rows) {
  constexpr size_t kMaxPlainRow = 8;  // So short a list is easier to read, zeros and all.
  size_t entries = 0;
  for (const Distribution& row : rows) entries += row.entries().size();
  return rows[0].size() > kMaxPlainRow && 2 * entries < rows.size() * rows[0].size();
}

std::string FormatRow(const std::string& opening, const Distribution& row, const Alphabet& outcomes,
                      bool is_sparse) {
  WrappedItems items(opening + (is_sparse ? '{' : '['));
  if (is_sparse) {
    for (const auto& [index, probability] : row.entries()) {
      items.Add(fmt::format("{}: {}", JsonName(outcomes[index]), probability));
    }
  } else {
    for (const double probability : row.Dense()) items.Add(fmt::format("{}", probability));
  }
  return items.text() + (is_sparse ? '}' : ']');
}

void WriteRows(std::span<const Distribution> rows, const Alphabet& outcomes, const ByteSink& sink) {
  const bool is_sparse = PrefersSparseForm(rows);
  for (const Distribution& row : rows) {
    sink(FormatRow("    ", row, outcomes, is_sparse));
    sink(&row == &rows.back() ? "\n" : ",\n");
  }
}

std::string FormatNumbers(const std::string& opening, std::span<const double> numbers) {
  WrappedItems items(opening + '[');
  for (const double number : numbers) items.Add(fmt::format("{}", number));
  return items.text() + ']';
}

// A state has a row, or if `is_square` a matrix.
void WriteArray(std::string_view key, std::span<const double> values, size_t columns,
                bool is_square, const ByteSink& sink) {
  sink(fmt::format(",\n    \"{}\": [", key));
  for (size_t row = 0; row < values.size() / columns; ++row) {
    const char* bracket = !is_square ? "" : row % columns == 0 ? "[" : " ";
    sink(row == 0 ? "\n" : ",\n");
    sink(FormatNumbers(fmt::format("      {}", bracket), values.subspan(row * columns, columns)));
    if (is_square && (row + 1) % columns == 0) sink("]");
  }
  sink("\n    ]");
}

void WriteDensity(const Density& density, const ByteSink& sink) {
  const auto type = static_cast<size_t>(density.type);
  const size_t columns = density.columns.size();
  sink(fmt::format("{{\n    \"type\": \"{}\",\n", kDensityNames[type]));
  sink(FormatAlphabet("    \"columns\": ", density.columns));
  if (!density.priors.empty()) sink(",\n" + FormatNumbers("    \"priors\": ", density.priors));
  if (!density.means.empty()) WriteArray(kMeansNames[type], density.means, columns, false, sink);
  if (!density.variances.empty()) {
    WriteArray(density.is_full ? "covariances" : "variances", density.variances, columns,
               density.is_full, sink);
  }
  sink("\n  }");
}

}  // namespace

void WriteHmmJson(const HmmParameters& model, const ByteSink& sink) {
  std::string names = FormatAlphabet("  \"states\": ", model.states) + ",\n";
  if (!model.labels.empty()) names += FormatNames("  \"labels\": ", model.labels) + ",\n";
  if (!model.density) names += FormatAlphabet("  \"symbols\": ", model.symbols) + ",\n";
  sink("{\n" + names);
  sink(FormatRow("  \"start\": ", model.start, model.states, PrefersSparseForm({&model.start, 1})));
  sink(",\n  \"transition\": [\n");
  WriteRows(model.transition, model.states, sink);
  sink("  ],\n  \"emission\": ");
  if (model.density) {
    WriteDensity(*model.density, sink);
  } else {
    sink("[\n");
    WriteRows(model.emission, model.symbols, sink);
    sink("  ]");
  }
  if (model.provenance) sink(",\n  \"provenance\": " + FormatProvenance(*model.provenance));
  sink("\n}\n");
}

std::string FileChecksum(const HmmParameters& model) {
  return HexChecksum([&](const ByteSink& sink) { WriteHmmJson(model, sink); });
}

}  // namespace latent::formats
