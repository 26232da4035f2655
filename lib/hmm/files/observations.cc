// Reads the sequences that Baum-Welch is run on, and decides what their symbols are.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "formats/hmm/symbol_kinds.h"
#include "formats/local_number.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/files/series/series_reader.h"
#include "lib/hmm/files/training_data.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

// Leaves out the symbols that stand for a missing value: ambiguity codes among bases, and NA among
// numbers or where the user says so.
void DropMissing(std::vector<std::string>& names, bool unknown_is_missing) {
  const auto is_datum = [](const std::string& name) {
    return formats::NumberValue(name) || formats::IsMissingMark(name);
  };
  if (unknown_is_missing || std::ranges::all_of(names, is_datum))
    std::erase_if(names, formats::IsMissingMark);
  std::string letters;
  for (const std::string& name : names) letters += name;
  if (letters.size() == names.size() && formats::AreBases(letters))
    std::erase_if(names, formats::IsAmbiguityCode);
}

// Numbers with fractions, beside no word but perhaps a mark for missing ones, are measurements.
void RefuseMeasurements(const std::vector<std::string>& names, const std::string& input) {
  const auto is_word = [](const std::string& name) { return !formats::NumberValue(name); };
  const auto fraction = std::ranges::find_if(names, [](const std::string& name) {
    const double value = formats::NumberValue(name).value_or(0);
    return value != std::floor(value);
  });
  if (fraction == names.end() || std::ranges::count_if(names, is_word) > 1) return;
  throw data::DataError(
      input,
      fmt::format("measurements such as {} would be unrelated symbols", formats::Quote(*fraction)),
      "give --emission gaussian, or name the --separator to say that they are symbols");
}

void RefuseTwoFormsOfAnAccent(const std::vector<std::string>& names, const std::string& input) {
  std::set<std::string> composed;
  for (const std::string& name : names) {
    if (composed.insert(formats::Composed(name)).second) continue;
    throw data::DataError(input, formats::Quote(name) + " is spelt with both forms of an accent",
                          "normalise the text, as with uconv -x nfc");
  }
}

// Sorts the names, numbers first. A whole number gets its plain spelling, unless it is padded, as
// 007 is. The numbers from 0 up need no names.
Alphabet Arrange(const std::vector<std::string>& names, bool are_symbols,
                 const std::string& input) {
  RefuseTwoFormsOfAnAccent(names, input);
  std::set<std::tuple<double, std::string, std::string>> sorted;
  for (const std::string& name : names) {
    const std::string plain = formats::WholeNumber(name).value_or(name);
    const double number = formats::ParseNumber<double>(name).value_or(INFINITY);
    sorted.emplace(std::isnan(number) ? INFINITY : number, plain,
                   name.find_first_not_of("0123456789") == name.npos ? name : plain);
  }
  Alphabet arranged;
  bool counts = true;
  std::string_view last;
  for (const auto& [number, plain, name] : sorted) {
    if (std::exchange(last, plain) == plain && !are_symbols) {
      throw data::DataError(
          input,
          fmt::format("{} and {} may be one number or two symbols",
                      formats::Quote(arranged[arranged.size() - 1]), formats::Quote(name)),
          "spell them alike, or name the --separator to keep them apart");
    }
    counts &= number == arranged.Add(name);
  }
  return counts ? Alphabet::Numbers(arranged.size()) : arranged;
}

}  // namespace

void ArrangeSymbols(Observations& observations, const SequenceOptions& options) {
  const std::vector<std::string> found = observations.symbols.Names();
  std::vector<std::string> names;
  for (size_t i = 0; i < found.size(); ++i) {
    if (observations.frequencies[i] > 0) names.push_back(found[i]);
  }
  DropMissing(names, options.unknown_is_missing);
  if (!options.is_plain()) RefuseMeasurements(names, observations.input);
  observations.symbols = Arrange(names, options.is_plain(), observations.input);

  // The model's own coder gives the values, so that it will read its training data alike.
  const SymbolCoder coder = SymbolCoder::Fixed(observations.symbols);
  const Symbol missing = observations.symbols.size();
  std::vector<Symbol> codes;
  std::vector<uint64_t> frequencies(missing);
  for (const std::string& name : found) {
    const Symbol code = std::min(coder.FindKnown(name), missing);
    if (code != missing) frequencies[code] += observations.frequencies[codes.size()];
    codes.push_back(code);
  }
  observations.frequencies = std::move(frequencies);
  observations.sequences.Recode(std::move(codes));
}

Observations ReadObservations(const std::vector<std::string>& paths, SequenceOptions options,
                              const Alphabet* symbols, data::Context& context) {
  if (!options.series.columns.empty()) {
    if (options.series.columns.size() > 1)
      throw formats::OptionError("symbols come from one column");
    options.field = options.series.columns.front();
    options.tokens = true;
  }
  options.is_for_training = true;
  options.keeps_names = false;
  Alphabet met;
  SequenceReader reader(
      paths, symbols != nullptr ? SymbolCoder::Fixed(*symbols) : SymbolCoder::Growing(met), options,
      context);
  Observations observations(reader, symbols != nullptr ? *symbols : met,
                            io::DisplayName(paths.front()), context);
  if (symbols == nullptr) ArrangeSymbols(observations, options);
  // If all the symbols are missing, training will say so.
  if (observations.has_symbols() || observations.sequences.frames() == 0) reader.Conclude();
  return observations;
}

Observations ReadMeasurements(const std::vector<std::string>& paths, const SequenceOptions& options,
                              formats::Density::Type type, const formats::HmmParameters* model,
                              data::Context& context) {
  SeriesReader reader(paths, options,
                      model != nullptr ? RequestFor(*model, options) : RequestFor(type, options),
                      context);
  Observations observations(reader, type, reader.columns(), io::DisplayName(paths.front()),
                            context);
  reader.Conclude();
  return observations;
}

}  // namespace latent::hmm
