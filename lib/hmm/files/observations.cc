#include "lib/hmm/files/observations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "formats/hmm/sequences/chunk_file.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/doubts.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

constexpr size_t kBytesInMemory = 256 << 20;

// Whether they are the four bases, and perhaps IUPAC's codes for uncertain ones.
bool AreNucleotides(const Alphabet& found) {
  const auto has = [&](std::string_view name) { return found.Find(name) != Alphabet::kAbsent; };
  const auto is_code = [](const std::string& name) {
    return name.size() == 1 &&
           std::string_view("ACGTUNRYSWKMBDHV").find(name) != std::string_view::npos;
  };
  return has("A") && has("C") && has("G") && (has("T") || has("U")) &&
         std::ranges::all_of(found.names(), is_code);
}

// The names in order. If they spell the numbers from 0 up, the alphabet is one of numbers. Among
// nucleotides N is left out, since it means that the base is missing.
Alphabet Arrange(const Alphabet& found) {
  std::vector<std::string> names(found.names().begin(), found.names().end());
  if (AreNucleotides(found)) std::erase(names, "N");

  std::vector<std::pair<double, std::string>> keys;
  for (std::string& name : names) {
    const double number = formats::ParseNumber<double>(name).value_or(INFINITY);
    keys.emplace_back(std::isnan(number) ? INFINITY : number, std::move(name));
  }
  std::ranges::sort(keys);
  Alphabet arranged;
  size_t counted = 0;
  bool is_count = true;
  for (const auto& [number, name] : keys) {
    arranged.Add(name);
    if (number == static_cast<double>(counted)) ++counted;
    is_count = is_count && counted > 0 && number == static_cast<double>(counted - 1);
  }
  return is_count ? Alphabet::Numbers(counted) : arranged;
}

// Otherwise the model could not be written, which would come to light only after the training.
void RequireUtf8(std::span<const std::string> names, const std::string& file) {
  for (const std::string& name : names) {
    if (formats::IsUtf8(name)) continue;
    throw data::DataError(
        file, fmt::format("the symbol {} is not UTF-8, which a model needs", formats::Quote(name)));
  }
}

void Rearrange(Observations& observations) {
  Alphabet arranged = Arrange(observations.symbols);
  std::vector<Symbol> codes;
  std::vector<uint64_t> frequencies(arranged.size() + 1);
  for (const std::string& name : observations.symbols.names()) {
    const Symbol code = std::min<Symbol>(arranged.Find(name), arranged.size());  // Or missing.
    frequencies[code] += observations.frequencies[codes.size()];
    codes.push_back(code);
  }
  observations.symbols = std::move(arranged);
  observations.frequencies = std::move(frequencies);
  observations.sequences.Recode(std::move(codes));
}

}  // namespace

Observations ReadObservations(const std::vector<std::string>& paths,
                              const SequenceReader::Options& options, const Alphabet* symbols,
                              const std::string& temp_dir, data::Observer& observer) {
  Observations observations{.symbols = symbols != nullptr ? *symbols : Alphabet(),
                            .sequences = SequenceStore(kBytesInMemory, temp_dir)};
  SequenceReader reader(paths,
                        symbols != nullptr ? SymbolCoder::Fixed(*symbols)
                                           : SymbolCoder::Growing(observations.symbols),
                        options);
  uint64_t read = 0;
  size_t checked = 0;  // Names of symbols.
  bool has_transitions = false;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    RequireUtf8(observations.symbols.names().subspan(checked), batch.file);
    checked = observations.symbols.size();
    observations.frequencies.resize(observations.symbols.size() + 1);
    for (const Symbol symbol : batch.values) ++observations.frequencies[symbol];
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> values) {
      observations.sequences.Add(batch.file, piece, values);
      has_transitions |= piece.size > (piece.begins ? 1U : 0U);
    });
    observer.Advance({"reading", read += batch.values.size(), "symbols", batch.fraction});
  }
  if (read == 0 || observations.frequencies.back() == read) {
    throw data::DataError(io::DisplayName(paths.front()), "there are no symbols to train on");
  }
  data::Doubt doubt;
  if (!has_transitions) {
    observer.Warn(
        "no sequence has two symbols, so no transition can be learnt; separate symbols by spaces, "
        "or see --tokens and --per");
  } else if (symbols == nullptr && !options.tokens) {
    doubt = data::DoubtSymbols(observations.symbols.names(), observations.frequencies);
  }
  if (symbols == nullptr) Rearrange(observations);
  // Among the numbers from 0 up, 1 and 1.0 have now become one symbol.
  const bool merged = observations.symbols.is_numbers() && observations.symbols.size() < checked;
  if (doubt && !merged) observer.Warn(*doubt);
  observations.frequencies.pop_back();  // That of missing symbols.
  return observations;
}

}  // namespace latent::hmm
