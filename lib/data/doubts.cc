#include "lib/data/doubts.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <unordered_map>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::data {
namespace {

using formats::Quote;

bool IsNumber(std::string_view name) {
  return std::isfinite(formats::ParseNumber<double>(name).value_or(NAN));
}

// What is left of a name for a hasty reader.
std::string Appearance(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
  std::string text = folded ? reinterpret_cast<const char*>(folded.get()) : name;
  if (text.ends_with('.') && !text.starts_with('.')) text.pop_back();
  if (text.ends_with(".0") && IsNumber(text)) text.resize(text.size() - 2);
  return text;
}

// As "[0" and "'cold'," are of a printed list, and "New of a quoted cell.
bool IsFragment(std::string_view name) {
  const auto is_unpaired = [&](char opening, char closing) {
    return name.starts_with(opening) != name.ends_with(closing);
  };
  return name.size() > 1 &&
         (is_unpaired('[', ']') || is_unpaired('{', '}') || is_unpaired('"', '"'));
}

Doubt DoubtWordAmongNumbers(std::span<const std::string> symbols,
                            std::span<const uint64_t> frequencies, uint64_t total) {
  uint64_t words = 0;
  for (size_t i = 0; i < symbols.size(); ++i) words += IsNumber(symbols[i]) ? 0 : frequencies[i];
  if (words == 0 || words > total / 5) return std::nullopt;
  return fmt::format(
      "{} counts as a symbol, although most are numbers; remove any header, brackets or marks for "
      "missing values",
      Quote(*std::ranges::find_if_not(symbols, IsNumber)));
}

Doubt DoubtMeasurements(std::span<const std::string> symbols) {
  const auto has_fraction = [](std::string_view name) {
    const double value = formats::ParseNumber<double>(name).value_or(0);
    return std::isfinite(value) && value != std::floor(value);
  };
  if (2 * static_cast<size_t>(std::ranges::count_if(symbols, has_fraction)) <= symbols.size()) {
    return std::nullopt;
  }
  return fmt::format(
      "{} distinct values such as {} count as unrelated symbols; sort measurements into a few bins "
      "first",
      symbols.size(), Quote(*std::ranges::find_if(symbols, has_fraction)));
}

Doubt DoubtNumberAmongBases(std::span<const std::string> symbols) {
  const auto has = [&](const char* name) { return std::ranges::count(symbols, name) > 0; };
  const auto number = std::ranges::find_if(symbols, IsNumber);
  if (number == symbols.end() || !has("A") || !has("C") || !has("G") || has("E"))
    return std::nullopt;
  return fmt::format("{} counts as a symbol among the bases; remove any numbering", Quote(*number));
}

}  // namespace

Doubt DoubtLookalikes(std::span<const std::string> names, std::string_view kind) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& name : names) {
    const auto [twin, is_new] = seen.emplace(Appearance(name), name);
    if (is_new) continue;
    const bool only_case = formats::LowerCase(name) == formats::LowerCase(twin->second);
    return fmt::format("the {} {} and {} {}, but count as two", kind, Quote(twin->second),
                       Quote(name), only_case ? "differ only in case" : "look alike");
  }
  return std::nullopt;
}

Doubt DoubtLabels(std::span<const std::string> labels, std::string_view prefix) {
  const auto has_comma = [](std::string_view label) {
    return label.find_first_of(",;") != label.npos;
  };
  const bool is_csv =
      2 * static_cast<size_t>(std::ranges::count_if(labels, has_comma)) > labels.size();
  for (const std::string& label : labels) {
    if (label == prefix && prefix.size() > 1 && prefix.ends_with('_')) {
      return fmt::format("a label is only {}; leave no space before its name", Quote(prefix));
    }
    if (formats::HasWideSpace(label) || (is_csv && has_comma(label))) {
      return fmt::format(
          "the label {} runs into the text; only a plain space or a tab ends a label",
          Quote(label));
    }
  }
  return DoubtLookalikes(labels, "labels");
}

Doubt DoubtSymbols(std::span<const std::string> symbols, std::span<const uint64_t> frequencies) {
  constexpr size_t kMaxCode = 50;  // More may be words or letters, among which anything goes.
  constexpr uint64_t kAmpleUses = 20;
  const uint64_t total = std::accumulate(frequencies.begin(), frequencies.end(), uint64_t{0});
  if (Doubt doubt = DoubtWordAmongNumbers(symbols, frequencies, total)) return doubt;
  if (symbols.size() > kMaxCode) return DoubtMeasurements(symbols);
  if (const auto fragment = std::ranges::find_if(symbols, IsFragment); fragment != symbols.end()) {
    return fmt::format("{} counts as a symbol; remove brackets, and spaces inside quotes",
                       Quote(*fragment));
  }
  if (frequencies.front() == 1 && total >= kAmpleUses * symbols.size()) {
    return fmt::format("the first symbol, {}, never comes again; if it is a header, remove it",
                       Quote(symbols.front()));
  }
  if (Doubt doubt = DoubtNumberAmongBases(symbols)) return doubt;
  // Names such as the genotypes AA, Aa and aa are told apart on purpose, and are all well used.
  const auto [rarest, commonest] = std::ranges::minmax(frequencies.first(symbols.size()));
  const bool are_deliberate = rarest >= kAmpleUses && rarest * kAmpleUses >= commonest &&
                              std::ranges::none_of(symbols, IsNumber);
  return are_deliberate ? std::nullopt : DoubtLookalikes(symbols, "symbols");
}

}  // namespace latent::data
