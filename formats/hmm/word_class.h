// The symbols that stand in for the words that a tagging model has not seen.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hmm/alphabet.h"

namespace latent::formats {

inline constexpr std::string_view kAnyUnknownWord = "<unknown>";

bool IsWordClass(std::string_view symbol);

// Each class is narrower than the last: any word, its shape, then the shape with ever longer
// suffixes. For "Re-hab": <unknown>, <unknown:Aa->, <unknown:Aa-:b>, <unknown:Aa-:ab> and so on.
// Models on disk depend on these names.
std::vector<std::string> WordClasses(std::string_view word);

// The last of the word's classes before one that `symbols` lacks, or Alphabet::kAbsent.
uint32_t FindWordClass(const Alphabet& symbols, std::string_view word);

}  // namespace latent::formats
