// The writing half of hmm_json.h.

#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>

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

std::string FormatAlphabet(std::string_view key, const Alphabet& alphabet) {
  if (alphabet.is_numbers()) return fmt::format("  \"{}\": {},\n", key, alphabet.size());
  WrappedItems items(fmt::format("  \"{}\": [", key));
  for (uint32_t id = 0; id < alphabet.size(); ++id) items.Add(JsonName(alphabet[id]));
  return items.text() + "],\n";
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

}  // namespace

void WriteHmmJson(const HmmParameters& model, const ByteSink& sink) {
  sink("{\n" + FormatAlphabet("states", model.states) + FormatAlphabet("symbols", model.symbols));
  sink(FormatRow("  \"start\": ", model.start, model.states, PrefersSparseForm({&model.start, 1})));
  sink(",\n  \"transition\": [\n");
  WriteRows(model.transition, model.states, sink);
  sink("  ],\n  \"emission\": [\n");
  WriteRows(model.emission, model.symbols, sink);
  sink("  ]\n}\n");
}

}  // namespace latent::formats
