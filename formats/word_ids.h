// gensim's text dictionary: perhaps a count of documents, then "ID<tab>WORD<tab>FREQUENCY" lines.
#pragma once

#include <cstdint>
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

}  // namespace latent::formats
