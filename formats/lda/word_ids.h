// gensim's text dictionary: perhaps a count of documents, then "ID<tab>WORD<tab>FREQUENCY" lines.
// Also that table as CSV, and a plain list of words, one a line, as comes with UCI bag of words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct WordId {
  uint32_t id;  // From 0: the Matrix Market column less one.
  std::string word;

  bool operator==(const WordId&) const = default;
};

// The words by rising id. Ids may have gaps, and the frequency may be absent. A repeated id or
// word is a FormatError, as is a dictionary without words.
std::vector<WordId> ParseWordIds(std::string_view text);

// Words in the order of their ids, each with the number of documents that hold it.
std::string FormatWordIds(uint64_t documents, std::span<const std::string> words,
                          std::span<const uint64_t> frequencies);

// Tells one numbering of words from another. Pass an earlier result as `so_far` to continue it.
uint32_t WordsChecksum(std::span<const std::string> words, uint32_t so_far = 0);

}  // namespace latent::formats
