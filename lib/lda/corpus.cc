#include "lib/lda/corpus.h"

#include <bit>
#include <stdexcept>

#include "formats/bytes.h"

namespace latent::lda {
namespace {

// Stands before a document's terms in the spool, and takes the room of one of them.
struct Heading {
  uint32_t row;
  uint32_t size;
};

}  // namespace

void SortAndSum(std::vector<TermWeight>& terms) {
  if (std::ranges::adjacent_find(terms, std::greater_equal(), &TermWeight::term) == terms.end())
    return;
  std::ranges::stable_sort(terms, {}, &TermWeight::term);
  size_t distinct = 0;
  for (size_t i = 0; i < terms.size();) {
    const uint32_t term = terms[i].term;
    double sum = 0;
    for (; i < terms.size() && terms[i].term == term; ++i) sum += terms[i].weight;
    terms[distinct++] = {term, static_cast<float>(sum)};
  }
  terms.resize(distinct);
}

double TokensOf(std::span<const TermWeight> terms) {
  double tokens = 0;
  for (const TermWeight& entry : terms) tokens += entry.weight;
  return tokens;
}

void Corpus::Append(const Document& document) {
  const bool starts_block = documents_++ % kBlockDocuments == 0;
  if (starts_block) block_rows_.push_back({document.row, document.row});
  block_rows_.back().last = document.row;
  if (!owner_) {
    if (starts_block) spool_.StartBlock();
    const Heading heading{document.row, static_cast<uint32_t>(document.terms.size())};
    spool_.Append(formats::AsBytes(std::span(&heading, 1)));
    spool_.Append(formats::AsBytes(document.terms));
  }
  entries_ += document.terms.size();
  bool has_fractions = false;
  for (const auto [term, weight] : document.terms) {
    term_totals_[term] += weight;
    has_fractions |= IsFraction(weight);
  }
  has_fractions_ |= has_fractions;
}

void Corpus::ReadFromOwner(Rows rows, std::vector<TermWeight>& records) const {
  for (uint64_t row = rows.first; row <= rows.last; ++row) {
    const std::vector<TermWeight> terms = owner_(row);
    if (terms.empty()) continue;
    const Heading heading{static_cast<uint32_t>(row), static_cast<uint32_t>(terms.size())};
    records.push_back(std::bit_cast<TermWeight>(heading));
    records.insert(records.end(), terms.begin(), terms.end());
  }
}

std::span<const Document> Corpus::ReadBlock(size_t index, Block& block) const {
  block.documents.clear();
  if (owner_) {
    block.records.clear();
    ReadFromOwner(block_rows_[index], block.records);
  } else {
    spool_.Read(index, block.records);
  }
  for (std::span<const TermWeight> rest = block.records; !rest.empty();) {
    const auto heading = std::bit_cast<Heading>(rest.front());
    block.documents.push_back({heading.row, rest.subspan(1, heading.size)});
    rest = rest.subspan(1 + heading.size);
  }
  if (block.documents.size() != std::min(kBlockDocuments, documents_ - index * kBlockDocuments))
    throw std::runtime_error("the documents changed while they were in use");
  return block.documents;
}

std::pair<size_t, size_t> Corpus::BlocksOf(uint64_t first, uint64_t end) const {
  return {std::ranges::lower_bound(block_rows_, first, {}, &Rows::last) - block_rows_.begin(),
          std::ranges::lower_bound(block_rows_, end, {}, &Rows::first) - block_rows_.begin()};
}

void Corpus::ForEach(const std::function<void(const Document&)>& visit) const {
  Block block;
  for (size_t i = 0; i < blocks(); ++i) {
    for (const Document& document : ReadBlock(i, block)) visit(document);
  }
}

void Corpus::ForEachInSlices(size_t slices, parallel::ThreadPool& pool,
                             const SliceVisitor& visit) const {
  pool.For(slices, [&](size_t slice, int /*worker*/) {
    Block block;
    for (size_t i = blocks() * slice / slices; i < blocks() * (slice + 1) / slices; ++i) {
      for (uint64_t index = i * kBlockDocuments; const Document& document : ReadBlock(i, block))
        visit(slice, index++, document);
    }
  });
}

}  // namespace latent::lda
