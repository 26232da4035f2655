#include "lib/lda/term_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/lda/word_ids.h"
#include "lib/data/data_error.h"

namespace latent::lda {

TermIndex::TermIndex(std::span<const std::string> words) {
  for (uint32_t term = 0; term < words.size(); ++term) {
    if (!words[term].empty() && table_.Add(words[term]) == terms_.size()) terms_.push_back(term);
  }
}

void RequireSameTerms(const MatrixReader& matrix, const formats::TopicModel& model,
                      data::Observer& observer) {
  constexpr std::string_view kRemedy = "if it has a dictionary of its own, give that with --vocab";
  const auto checksum = matrix.header().words_checksum;
  const auto expected =
      model.words.empty() ? model.words_checksum : formats::WordsChecksum(model.words);
  if (checksum && expected && checksum != expected) {
    throw data::DataError(
        matrix.name(), "its columns are not the model's terms; give its dictionary with --vocab");
  }
  if (matrix.terms() == model.terms) return;
  const std::string sizes =
      fmt::format("it has {} terms and the model {}", matrix.terms(), model.terms);
  if (matrix.documents() == model.terms) {
    throw data::DataError(matrix.name(),
                          fmt::format("{}, so it is the wrong way round; {} --transpose", sizes,
                                      matrix.transposed() ? "leave out" : "add"));
  }
  if (matrix.terms() > model.terms)
    throw data::DataError(matrix.name(), fmt::format("{}; {}", sizes, kRemedy));
  observer.Warn(fmt::format("{}: {}; {}", matrix.name(), sizes, kRemedy));
}

Corpus Renumber(const Corpus& corpus, std::span<const std::string> column_words,
                const TermIndex& index, uint32_t terms) {
  std::vector<uint32_t> term_of(column_words.size());
  std::transform(column_words.begin(), column_words.end(), term_of.begin(),
                 [&](const std::string& word) { return index.Find(word); });
  Corpus renumbered(terms);
  std::vector<TermWeight> kept;
  corpus.ForEach([&](const Document& document) {
    kept.clear();
    for (const TermWeight& entry : document.terms) {
      const uint32_t term = term_of[entry.term];
      if (term != data::WordTable::kAbsent) kept.push_back({term, entry.weight});
    }
    std::sort(kept.begin(), kept.end(), [](TermWeight a, TermWeight b) { return a.term < b.term; });
    if (!kept.empty()) renumbered.Append({document.row, kept});
  });
  return renumbered;
}

}  // namespace latent::lda
