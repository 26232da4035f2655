// Counts the documents of rare words from one update to the next, until a word has earned a term.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/lda/matrix_header.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/text/stemmer.h"

namespace latent::lda {

// The keys of words, which the forms of a stem share. Each thread has its own.
class WordKeys {
 public:
  explicit WordKeys(const std::optional<formats::TokenRules>& rules);

  uint32_t Of(std::string_view word);

 private:
  std::optional<Stemmer> stemmer_;
};

class WaitingList {
 public:
  explicit WaitingList(const formats::WaitingWords& waiting);

  bool empty() const { return documents_.empty(); }
  uint32_t DocumentsOf(uint32_t key) const {
    const auto found = documents_.find(key);
    return found == documents_.end() ? 0 : found->second;
  }

 private:
  std::unordered_map<uint32_t, uint32_t> documents_;
};

// Sums the entries of each key, and keeps as many as a list holds, the most widespread first.
std::vector<formats::WaitingWord> Shortlist(std::vector<formats::WaitingWord> words);

// What waits after training on a corpus with this header, which made terms of the `admitted` words.
// In a full list, those that have not been seen for longest make room. `base` may be null.
formats::WaitingWords StillWaiting(const formats::MatrixHeader& header,
                                   const formats::TopicModel* base,
                                   std::span<const std::string> admitted);

}  // namespace latent::lda
