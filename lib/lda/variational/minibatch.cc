#include "lib/lda/variational/minibatch.h"

#include <numeric>
#include <utility>

namespace latent::lda {
namespace {

template <class Item>
void DivideIntoRuns(Lists<Item>& lists) {
  lists.run_starts.assign(1, 0);
  for (size_t end = 1; end <= lists.size(); ++end) {
    const size_t items = lists.starts[end] - lists.starts[lists.run_starts.back()];
    if (items >= kItemsPerRun || end == lists.size()) lists.run_starts.push_back(end);
  }
}

}  // namespace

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
  DivideIntoRuns(batch.documents);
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

// A counting sort. The terms come out in rising order, so the M-step streams through the model.
void WordIndexer::Index(Minibatch& batch) {
  const Lists<TermWeight>& documents = batch.documents;
  Lists<Occurrence>& occurrences = batch.occurrences;
  batch.terms.clear();
  for (const TermWeight& entry : documents.items) {
    ++cursors_[entry.term];
    present_.Add(entry.term);
  }
  present_.Drain([&](uint32_t term) { batch.terms.push_back(term); });
  occurrences.starts.assign(1, 0);
  for (const uint32_t term : batch.terms) {
    const size_t start = occurrences.starts.back();
    occurrences.starts.push_back(start + std::exchange(cursors_[term], start));
  }
  occurrences.items.resize(documents.items.size());
  for (uint32_t document = 0; document < documents.size(); ++document) {
    for (size_t i = documents.starts[document]; i < documents.starts[document + 1]; ++i) {
      const TermWeight entry = documents.items[i];
      occurrences.items[cursors_[entry.term]++] = {document, entry.weight, i};
    }
  }
  for (const uint32_t term : batch.terms) cursors_[term] = 0;
  DivideIntoRuns(occurrences);
}

}  // namespace latent::lda
