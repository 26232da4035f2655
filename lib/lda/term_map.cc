#include "lib/lda/term_map.h"

#include <algorithm>

namespace latent::lda {

TermIndex::TermIndex(std::span<const std::string> words) : table_(words.size()) {
  constexpr size_t kAhead = 8;
  terms_.reserve(words.size());
  for (uint32_t term = 0; term < words.size(); ++term) {
    if (term + kAhead < words.size()) table_.Prefetch(formats::HashedString(words[term + kAhead]));
    if (!words[term].empty() && table_.Add(words[term]) == terms_.size()) terms_.push_back(term);
  }
}

Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms, const std::string& temp_dir) {
  std::vector<uint32_t> term_of(column_words.size());
  std::transform(column_words.begin(), column_words.end(), term_of.begin(),
                 [&](const std::string& word) { return index.Find(word); });
  Corpus renumbered(terms, temp_dir);
  std::vector<TermWeight> kept;
  corpus.ForEach([&](const Document& document) {
    kept.clear();
    for (const TermWeight& entry : document.terms) {
      const uint32_t term = term_of[entry.term];
      if (term != kAbsent) kept.push_back({term, entry.weight});
    }
    SortAndSum(kept);
    if (!kept.empty()) renumbered.Append({document.row, kept});
  });
  return renumbered;
}

}  // namespace latent::lda
