#include "lib/lda/files/read_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/lda/matrix_entries.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

using formats::MatrixEntry;

// The documents that lie wholly inside a block, which threads can group without their neighbours.
struct InnerDocuments {
  struct Row {
    uint32_t row;
    size_t end;  // In `terms`.
  };

  // Finds none unless the entries are in order of rows.
  void Find(std::span<const MatrixEntry> entries) {
    rows.clear();
    terms.clear();
    first = end = 0;
    if (entries.empty() || !std::ranges::is_sorted(entries, {}, &MatrixEntry::row)) return;
    first = std::ranges::upper_bound(entries, entries.front().row, {}, &MatrixEntry::row) -
            entries.begin();
    std::vector<TermWeight> document;
    for (end = first; end < entries.size() && entries[end].row != entries.back().row;) {
      const uint32_t row = entries[end].row;
      for (document.clear(); entries[end].row == row; ++end)
        document.push_back({entries[end].column, entries[end].weight});
      SortAndSum(document);
      terms.insert(terms.end(), document.begin(), document.end());
      rows.push_back({row, terms.size()});
    }
  }

  size_t first = 0;  // Their place among the block's entries.
  size_t end = 0;
  std::vector<Row> rows;
  std::vector<TermWeight> terms;
};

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

  // The same, for a block whose inner documents have been found.
  std::span<const MatrixEntry> Add(std::span<const MatrixEntry> entries,
                                   const InnerDocuments& inner) {
    if (inner.rows.empty() || entries.front().row < row_) return Add(entries);
    Add(entries.first(inner.first));
    EndDocument();
    for (size_t start = 0; const auto [row, end] : inner.rows) {
      corpus_.Append({row, std::span(inner.terms).subspan(start, end - start)});
      start = end;
    }
    return Add(entries.subspan(inner.end));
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
      matrix.context().RequireRoomFor(2.0 * all.size() * sizeof entry,
                                      fmt::format("sorting {} by document", matrix.name()));
    }
    all.push_back(entry);
  };
  std::vector<InnerDocuments> inner(parallel::PipelineDepth(matrix.context().pool()));
  const auto find = [&](size_t slot, std::span<const MatrixEntry> entries) {
    inner[slot].Find(entries);
  };
  const auto add = [&](size_t slot, std::span<const MatrixEntry> entries) {
    if (all.empty()) entries = grouper.Add(entries, inner[slot]);
    if (all.empty() && !entries.empty()) {
      matrix.context().observer().Note(
          fmt::format("{} is not in order of documents, so it is sorted in memory", matrix.name()));
      std::exchange(grouper, Grouper(matrix)).Finish().ForEach([&](const Document& document) {
        for (const auto [term, weight] : document.terms) hold({document.row, term, weight});
      });
    }
    for (const MatrixEntry& entry : entries) hold(entry);
  };
  matrix.Read({.prepare = find, .consume = add});
  std::ranges::stable_sort(all, {}, &MatrixEntry::row);
  grouper.Add(all);
  return grouper.Finish();
}

}  // namespace latent::lda
