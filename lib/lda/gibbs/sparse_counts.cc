#include "lib/lda/gibbs/sparse_counts.h"

#include <functional>

namespace latent::lda::gibbs {
namespace {

template <class Entry>
double BytesOf(std::span<const uint32_t> tokens, uint32_t topics) {
  double bytes = 0;
  for (const uint32_t size : tokens) {
    bytes += sizeof(size_t) + sizeof(Entry) * SparseRows<Entry>::Room(size, topics);
  }
  return bytes;
}

}  // namespace

template <class Entry>
SparseRows<Entry>::SparseRows(std::span<const uint32_t> tokens, uint32_t topics)
    : shift_(std::bit_width(topics)), blank_(topics) {
  size_t size = 0;
  starts_.reserve(tokens.size());
  for (const uint32_t count : tokens) {
    starts_.push_back(size + 1);
    size += Room(count, topics);
  }
  entries_ = simd::AlignedArray<Entry>(size);
  std::fill(entries_.begin(), entries_.end(), blank_);
  for (const size_t start : starts_) entries_[start - 1] = 0;
}

template <class Entry>
void SparseRows<Entry>::Add(const Cell& change) {
  Entry* list = (*this)[change.row];
  Entry& size = list[-1];
  const Entry one = Entry{1} << shift_;
  const auto topic = static_cast<Entry>(change.topic);
  Entry* entry =
      std::find_if(list, list + size, [&](Entry other) { return (other & (one - 1)) == topic; });
  if (entry == list + size) list[size++] = topic;
  *entry += change.count * one;
  if (*entry >= one) return;
  *entry = list[--size];
  list[size] = blank_;
}

// The largest counts come first, where Add finds them soonest.
template <class Entry>
void SparseRows<Entry>::Sort(parallel::ThreadPool& pool) {
  pool.ForRanges(starts_.size(), 1024, [&](size_t row) {
    Entry* list = (*this)[row];
    std::sort(list, list + list[-1], std::greater<>());
  });
}

template <class Entry>
void SparseRows<Entry>::Visit(const RowVisitor& visit, RowSlice rows) const {
  std::vector<Cell> cells;
  const auto [first, end] = rows.Of(starts_.size());
  for (uint32_t row = first; row < end; ++row) {
    cells.clear();
    const Entry* list = entries_.data() + starts_[row];
    for (const Entry entry : std::span(list, list[-1])) {
      cells.push_back({row, static_cast<uint32_t>(entry & ((1 << shift_) - 1)),
                       static_cast<int32_t>(entry >> shift_)});
    }
    visit(cells);
  }
}

template class SparseRows<int32_t>;
template class SparseRows<int64_t>;

double SparseCounts::BytesFor(const CorpusStats& stats, uint32_t topics) {
  return BytesOf<int32_t>(stats.lengths, topics) + BytesOf<int64_t>(stats.term_totals, topics);
}

void SparseCounts::SortRows(parallel::ThreadPool& pool) {
  documents.Sort(pool);
  terms.Sort(pool);
}

}  // namespace latent::lda::gibbs
