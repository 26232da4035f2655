#include "lib/lda/files/read_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

using formats::MatrixEntry;

// Turns entries that come in order of rows into documents.
class Grouper {
 public:
  explicit Grouper(const MatrixReader& matrix)
      : corpus_(matrix.terms(), matrix.context().temp_dir) {}

  // Stops at the first entry of an earlier row, and returns the entries that it has not taken.
  std::span<const MatrixEntry> Add(std::span<const MatrixEntry> entries) {
    for (; !entries.empty() && entries.front().row >= row_; entries = entries.subspan(1)) {
      const MatrixEntry& entry = entries.front();
      if (entry.row != row_) EndDocument();
      row_ = entry.row;
      terms_.push_back({entry.column, entry.weight});
    }
    return entries;
  }

  Corpus Finish() {
    EndDocument();
    return std::move(corpus_);
  }

 private:
  void EndDocument() {
    if (terms_.empty()) return;
    SortAndSum(terms_);
    corpus_.Append({row_, terms_});
    terms_.clear();
  }

  Corpus corpus_;
  uint32_t row_ = 0;
  std::vector<TermWeight> terms_;
};

}  // namespace

Corpus ReadCorpus(MatrixReader& matrix) {
  matrix.RequireTermsWithinLimit(matrix.terms());  // The caller checks any lower limit.
  Grouper grouper(matrix);
  std::vector<MatrixEntry> all;  // Used once the file turns out not to be in order of rows.
  const auto hold = [&](const MatrixEntry& entry) {
    if (all.size() == all.capacity()) {
      parallel::RequireMemory(2.0 * all.size() * sizeof entry,
                              fmt::format("sorting {} by document", matrix.name()));
    }
    all.push_back(entry);
  };
  matrix.Read([&](std::span<const MatrixEntry> entries) {
    if (all.empty()) entries = grouper.Add(entries);
    if (all.empty() && !entries.empty()) {
      matrix.context().observer().Note(
          fmt::format("{} is not in order of documents, so it is sorted in memory", matrix.name()));
      std::exchange(grouper, Grouper(matrix)).Finish().ForEach([&](const Document& document) {
        for (const auto [term, weight] : document.terms) hold({document.row, term, weight});
      });
    }
    for (const MatrixEntry& entry : entries) hold(entry);
  });
  std::ranges::stable_sort(all, {}, &MatrixEntry::row);
  grouper.Add(all);
  return grouper.Finish();
}

}  // namespace latent::lda
