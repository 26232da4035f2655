// A dictionary: gensim's "ID<tab>WORD<tab>FREQUENCY" lines, a table with a header, or a list with
// a word on each line, as comes with UCI bag of words.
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

struct Dictionary {
  std::vector<WordId> entries;  // By rising id, perhaps with gaps.
  bool is_list = false;         // The file has no ids, so they are the places of its words.
};

// A heading such as "word" is the header of a list only if exactly `terms` words follow it. A
// repeated id or word is a FormatError, as is a dictionary without words.
Dictionary ParseDictionary(std::string_view text, uint32_t terms);

// Words in the order of their ids, each with the number of documents that hold it.
std::string FormatDictionary(uint64_t documents, std::span<const std::string> words,
                             std::span<const uint64_t> frequencies);

// Tells one numbering of words from another. Pass an earlier result as `so_far` to continue it.
uint32_t WordsChecksum(std::span<const std::string> words, uint32_t so_far = 0);

}  // namespace latent::formats
