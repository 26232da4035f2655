#include "lib/lda/variational/minibatch.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace latent::lda {

MinibatchDealer::MinibatchDealer(const Corpus& corpus, uint64_t batches_per_pass,
                                 simd::Random random)
    : corpus_(corpus),
      batches_per_pass_(batches_per_pass),
      random_(random),
      streams_(random),
      block_order_(corpus.blocks()),
      next_block_(corpus.blocks()) {
  std::iota(block_order_.begin(), block_order_.end(), 0);
}

uint64_t MinibatchDealer::TakeSize() {
  const bool takes_one_more =
      dealt_++ % batches_per_pass_ < corpus_.documents() % batches_per_pass_;
  return corpus_.documents() / batches_per_pass_ + (takes_one_more ? 1 : 0);
}

void MinibatchDealer::Skip(uint64_t batches) {
  for (; dealt_ + batches_per_pass_ <= batches; dealt_ += batches_per_pass_) Shuffle();
  next_block_ = block_order_.size();
  while (dealt_ < batches) {
    for (uint64_t left = TakeSize(); left > 0; --left) NextDocument();
  }
}

void MinibatchDealer::Next(Minibatch& batch) {
  batch.random = streams_.Fork(dealt_);
  const uint64_t size = TakeSize();
  Lists<TermWeight>& documents = batch.documents;
  documents.items.clear();
  documents.starts.assign(1, 0);
  while (documents.size() < size) {
    const std::span<const TermWeight> terms = NextDocument().terms;
    documents.items.insert(documents.items.end(), terms.begin(), terms.end());
    documents.starts.push_back(documents.items.size());
  }
  batch.documents.DivideIntoRuns();
}

const Document& MinibatchDealer::NextDocument() {
  if (next_document_ == block_.documents.size()) {
    if (next_block_ == block_order_.size()) Shuffle();
    corpus_.ReadBlock(block_order_[next_block_++], block_);
    next_document_ = 0;
  }
  return block_.documents[next_document_++];
}

// Not std::shuffle, whose result differs between standard libraries.
void MinibatchDealer::Shuffle() {
  for (size_t left = block_order_.size(); left > 1; --left) {
    std::swap(block_order_[left - 1], block_order_[random_.Below(left)]);
  }
  next_block_ = 0;
}

WordIndexer::WordIndexer(std::span<const double> term_totals, size_t ranges) {
  const double share = std::accumulate(term_totals.begin(), term_totals.end(), 0.0) / ranges;
  double sum = 0;
  for (uint32_t first = 0, end = 0; end < term_totals.size(); first = end) {
    const bool is_last = ranges_.size() + 1 == ranges;
    do {
      sum += term_totals[end++];
    } while (end < term_totals.size() && (is_last || sum < share * (ranges_.size() + 1)));
    ranges_.push_back({first, end, TermSet(end - first), std::vector<size_t>(end - first)});
  }
}

// A counting sort. The terms come out in rising order, so the M-step streams through the model. A
// document's terms are in order too, which tells how many entries the earlier ranges have.
void WordIndexer::IndexRange(size_t index, Minibatch& batch) {
  Range& range = ranges_[index];
  auto& [first, end, present, cursors, terms, starts, entries] = range;
  const Lists<TermWeight>& documents = batch.documents;
  size_t next = 0;
  entries.clear();
  for (size_t document = 0; document < documents.size(); ++document) {
    const std::span<const TermWeight> all = documents[document];
    const auto begin = std::ranges::lower_bound(all, first, {}, &TermWeight::term);
    next += begin - all.begin();
    entries.emplace_back(begin,
                         std::ranges::lower_bound(begin, all.end(), end, {}, &TermWeight::term));
    for (const TermWeight& entry : entries.back()) {
      ++cursors[entry.term - first];
      present.Add(entry.term - first);
    }
  }
  terms.clear();
  starts.clear();
  present.Drain([&](uint32_t offset) {
    range.terms.push_back(range.first + offset);
    range.starts.push_back(next);
    next += std::exchange(range.cursors[offset], next);
  });
  for (uint32_t document = 0; document < entries.size(); ++document) {
    for (const TermWeight& entry : entries[document]) {
      const auto place = static_cast<size_t>(&entry - documents.items.data());
      batch.occurrences.items[cursors[entry.term - first]++] = {document, entry.weight, place};
    }
  }
  for (const uint32_t term : terms) cursors[term - first] = 0;
}

void WordIndexer::Finish(Minibatch& batch) const {
  std::vector<size_t>& starts = batch.occurrences.starts;
  batch.terms.clear();
  starts.clear();
  for (const Range& range : ranges_) {
    batch.terms.insert(batch.terms.end(), range.terms.begin(), range.terms.end());
    starts.insert(starts.end(), range.starts.begin(), range.starts.end());
  }
  starts.push_back(batch.occurrences.items.size());
  batch.occurrences.DivideIntoRuns();
}

void WordIndexer::Index(Minibatch& batch) {
  Start(batch);
  for (size_t range = 0; range < ranges(); ++range) IndexRange(range, batch);
  Finish(batch);
}

}  // namespace latent::lda
