#include "lib/data/sequence_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.h"

namespace latent::data {
namespace {

using formats::Alphabet;

bool IsBinary(std::string_view symbol) { return symbol.find('\0') != std::string_view::npos; }

std::string ListSymbols(const Alphabet& alphabet) {
  constexpr size_t kMostListed = 6;
  if (alphabet.is_numbers()) return fmt::format("0 to {}", alphabet.size() - 1);
  std::string list = formats::Quote(alphabet[0]);
  for (size_t id = 1; id < std::min(alphabet.size(), kMostListed); ++id) {
    list += ", " + formats::Quote(alphabet[id]);
  }
  if (alphabet.size() <= kMostListed) return list;
  return fmt::format("{} and {} more", list, alphabet.size() - kMostListed);
}

}  // namespace

DataError SequenceError(std::string_view file, const formats::SequenceName& name, uint64_t index,
                        std::string_view cause) {
  const std::string message = fmt::format("position {}: {}", index + 1, cause);
  if (name.stem == file) return {file, name.line, message};
  return {file, fmt::format("sequence '{}', {}", name.Text(), message)};
}

uint32_t SymbolCoder::Learn(std::string_view symbol) const {
  if (growing_ == nullptr || symbol.size() > Alphabet::kLongestName || IsBinary(symbol)) {
    return Alphabet::kAbsent;
  }
  return growing_->Add(symbol);
}

std::string SymbolCoder::Explain(std::string_view symbol) const {
  if (IsBinary(symbol)) return "a NUL byte: this is neither text nor a chunk file";
  if (symbol.size() > Alphabet::kLongestName) {
    return fmt::format("{} is longer than {} bytes; separate symbols by spaces, tabs or commas",
                       formats::Quote(symbol), Alphabet::kLongestName);
  }
  return fmt::format("unknown symbol {}; the model has {}", formats::Quote(symbol),
                     ListSymbols(*alphabet_));
}

}  // namespace latent::data
