// The terms of documents in the order of their text, which c_v needs and a Corpus has lost.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "lib/io/block_spool.h"
#include "lib/lda/corpus.h"

namespace latent::lda {

class TermSequences {
 public:
  explicit TermSequences(const std::string& temp_dir = "") : spool_(temp_dir) {}

  // The document may be empty.
  void Append(std::span<const uint32_t> terms) {
    spool_.StartBlock();
    spool_.Append(formats::AsBytes(terms));
  }

  // For the row of a matrix, whose words have no order. All documents are then such rows.
  void AppendBag(std::span<const TermWeight> bag) {
    is_ordered_ = false;
    spool_.StartBlock();
    for (const TermWeight& entry : bag) spool_.Append(formats::AsBytes(std::span(&entry.term, 1)));
  }

  bool is_ordered() const { return is_ordered_; }
  size_t documents() const { return spool_.blocks(); }

  // Threads may read at once.
  void Read(size_t document, std::vector<uint32_t>& terms) const {
    terms.clear();
    spool_.ReadOnto(document, terms);
  }

 private:
  io::BlockSpool spool_;
  bool is_ordered_ = true;
};

}  // namespace latent::lda
