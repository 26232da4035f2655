#include "lib/lda/files/read_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

using formats::MatrixEntry;

// Turns entries that come in order of rows into documents.
class Grouper {
 public:
  explicit Grouper(uint32_t terms) : corpus_(terms) {}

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
    const auto out_of_order = [](TermWeight a, TermWeight b) { return a.term >= b.term; };
    if (std::adjacent_find(terms_.begin(), terms_.end(), out_of_order) != terms_.end()) {
      SortAndSum();
    }
    corpus_.Append({row_, terms_});
    terms_.clear();
  }

  void SortAndSum() {
    std::stable_sort(terms_.begin(), terms_.end(),
                     [](TermWeight a, TermWeight b) { return a.term < b.term; });
    size_t distinct = 0;
    for (size_t i = 0; i < terms_.size();) {
      const uint32_t term = terms_[i].term;
      double sum = 0;
      for (; i < terms_.size() && terms_[i].term == term; ++i) sum += terms_[i].weight;
      terms_[distinct++] = {term, static_cast<float>(sum)};
    }
    terms_.resize(distinct);
  }

  Corpus corpus_;
  uint32_t row_ = 0;
  std::vector<TermWeight> terms_;
};

// Holds the whole matrix, for a file that turns out not to be in order of rows.
class Sorter {
 public:
  Sorter(const Corpus& so_far, const std::string& file)
      : terms_(so_far.terms()), purpose_(fmt::format("sorting {} by document", file)) {
    so_far.ForEach([&](const Document& document) {
      MakeRoom(document.terms.size());
      for (const TermWeight& entry : document.terms) {
        entries_.push_back({document.row, entry.term, entry.weight});
      }
    });
  }

  void Add(std::span<const MatrixEntry> entries) {
    MakeRoom(entries.size());
    entries_.insert(entries_.end(), entries.begin(), entries.end());
  }

  Corpus Finish() {
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const MatrixEntry& a, const MatrixEntry& b) { return a.row < b.row; });
    Grouper grouper(terms_);
    grouper.Add(entries_);
    return grouper.Finish();
  }

 private:
  void MakeRoom(size_t more) {
    if (entries_.size() + more <= entries_.capacity()) return;
    const size_t capacity = 2 * (entries_.size() + more);
    parallel::RequireMemory(capacity * sizeof(MatrixEntry), purpose_);
    entries_.reserve(capacity);
  }

  uint32_t terms_;
  std::string purpose_;
  std::vector<MatrixEntry> entries_;
};

}  // namespace

Corpus ReadCorpus(MatrixReader& matrix, parallel::ThreadPool& pool, data::Observer& observer) {
  matrix.RequireTermsWithinLimit(matrix.terms());  // The caller checks any lower limit.
  Grouper grouper(matrix.terms());
  std::optional<Sorter> sorter;
  matrix.Read(pool, observer, [&](std::span<const MatrixEntry> entries) {
    if (!sorter) entries = grouper.Add(entries);
    if (entries.empty()) return;
    if (!sorter) {
      observer.Note(
          fmt::format("{} is not in order of documents, so it is sorted in memory", matrix.name()));
      sorter.emplace(grouper.Finish(), matrix.name());
    }
    sorter->Add(entries);
  });
  return sorter ? sorter->Finish() : grouper.Finish();
}

}  // namespace latent::lda
