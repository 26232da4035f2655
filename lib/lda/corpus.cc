#include "lib/lda/corpus.h"

#include <bit>

#include "formats/bytes.h"

namespace latent::lda {
namespace {

// Stands before a document's terms in the spool, and takes the room of one of them.
struct Heading {
  uint32_t row;
  uint32_t size;
};

}  // namespace

Corpus::Corpus(uint32_t terms, size_t memory_limit) : spool_(memory_limit), term_totals_(terms) {}

void Corpus::Append(const Document& document) {
  if (documents_++ % kBlockDocuments == 0) {
    spool_.Append(last_block_);
    last_block_.clear();
    block_starts_.push_back(spool_.size());
  }
  formats::AppendField(last_block_,
                       Heading{document.row, static_cast<uint32_t>(document.terms.size())});
  last_block_ += formats::AsBytes(document.terms);
  entries_ += document.terms.size();
  for (const TermWeight& entry : document.terms) term_totals_[entry.term] += entry.weight;
}

void Corpus::ReadBlock(size_t index, Block& block) const {
  const bool is_last = index + 1 == blocks();
  const size_t size =
      is_last ? last_block_.size() : block_starts_[index + 1] - block_starts_[index];
  block.records_.resize(size / sizeof(TermWeight));
  char* bytes = reinterpret_cast<char*>(block.records_.data());
  if (is_last) {
    last_block_.copy(bytes, size);
  } else {
    spool_.ReadAt(block_starts_[index], {bytes, size});
  }

  block.documents_.clear();
  for (std::span<const TermWeight> rest = block.records_; !rest.empty();) {
    const auto heading = std::bit_cast<Heading>(rest.front());
    block.documents_.push_back({heading.row, rest.subspan(1, heading.size)});
    rest = rest.subspan(1 + heading.size);
  }
}

void Corpus::ForEach(const std::function<void(const Document&)>& visit) const {
  Block block;
  for (size_t i = 0; i < blocks(); ++i) {
    ReadBlock(i, block);
    for (const Document& document : block.documents()) visit(document);
  }
}

}  // namespace latent::lda
