#include "lib/hmm/files/observations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

constexpr size_t kBytesInMemory = 256 << 20;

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
void RefuseMeasurements(const std::vector<std::string>& names, const std::string& file) {
  const auto is_word = [](const std::string& name) { return !formats::NumberValue(name); };
  const auto fraction = std::ranges::find_if(names, [](const std::string& name) {
    const double value = formats::NumberValue(name).value_or(0);
    return value != std::floor(value);
  });
  if (fraction == names.end() || std::ranges::count_if(names, is_word) > 1) return;
  throw data::DataError(
      file, fmt::format("measurements such as {} would be unrelated symbols; sort them into a few "
                        "bins first, or name the --separator to say that they are symbols",
                        formats::Quote(*fraction)));
}

// Sorts the names, numbers first, and keeps one for each whole number: its plain spelling, unless
// the data has only a padded one, such as 007. The numbers from 0 up need no names.
Alphabet Arrange(const std::vector<std::string>& names) {
  std::map<std::pair<double, std::string>, std::string> sorted;
  for (const std::string& name : names) {
    const std::string plain = formats::WholeNumber(name).value_or(name);
    const double number = formats::ParseNumber<double>(name).value_or(INFINITY);
    const auto [entry, is_new] =
        sorted.try_emplace({std::isnan(number) ? INFINITY : number, plain}, name);
    if (!is_new || name.find_first_not_of("0123456789") != name.npos) entry->second = plain;
  }
  Alphabet arranged;
  bool counts = true;
  for (const auto& [key, name] : sorted) counts &= key.first == arranged.Add(name);
  return counts ? Alphabet::Numbers(arranged.size()) : arranged;
}

void Rearrange(Observations& observations, const SequenceOptions& options,
               const std::string& file) {
  const std::span<const std::string> found = observations.symbols.names();
  std::vector<std::string> names;
  for (size_t i = 0; i < found.size(); ++i) {
    if (observations.frequencies[i] > 0) names.push_back(found[i]);
  }
  DropMissing(names, options.unknown_is_missing);
  if (!options.separator) RefuseMeasurements(names, file);
  Alphabet arranged = Arrange(names);

  // The model's own coder gives the values, so that it will read its training data alike.
  const SymbolCoder coder = SymbolCoder::Fixed(arranged);
  std::vector<Symbol> codes;
  std::vector<uint64_t> frequencies(arranged.size() + 1);
  for (const std::string& name : found) {
    const Symbol code = std::min<Symbol>(coder.FindKnown(name), arranged.size());  // Or missing.
    frequencies[code] += observations.frequencies[codes.size()];
    codes.push_back(code);
  }
  observations.symbols = std::move(arranged);
  observations.frequencies = std::move(frequencies);
  observations.sequences.Recode(std::move(codes));
}

}  // namespace

Observations ReadObservations(const std::vector<std::string>& paths, SequenceOptions options,
                              const Alphabet* symbols, const std::string& temp_dir,
                              data::Observer& observer) {
  options.is_for_training = true;
  Observations observations{.symbols = symbols != nullptr ? *symbols : Alphabet(),
                            .sequences = SequenceStore(kBytesInMemory, temp_dir)};
  SequenceReader reader(paths,
                        symbols != nullptr ? SymbolCoder::Fixed(*symbols)
                                           : SymbolCoder::Growing(observations.symbols),
                        options);
  uint64_t read = 0;
  bool has_transitions = false;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    observations.frequencies.resize(observations.symbols.size() + 1);
    for (const Symbol symbol : batch.values) ++observations.frequencies[symbol];
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> values) {
      observations.sequences.Add(batch.file, piece, values);
      has_transitions |= piece.size > (piece.begins ? 1U : 0U);
    });
    observer.Advance({"reading", read += batch.values.size(), "symbols", batch.fraction});
  }
  observations.frequencies.resize(observations.symbols.size() + 1);
  const std::string file = io::DisplayName(paths.front());
  if (symbols == nullptr) Rearrange(observations, options, file);
  if (read == 0 || observations.frequencies.back() < read) reader.Conclude(observer);
  if (observations.frequencies.back() == read)
    throw data::DataError(file, "there are no symbols to train on");
  if (!has_transitions) {
    throw data::DataError(file,
                          "no sequence has two symbols, so no transition can be learnt; see "
                          "--separator, --tokens and --per file");
  }
  observations.frequencies.pop_back();  // That of missing symbols.
  return observations;
}

}  // namespace latent::hmm
