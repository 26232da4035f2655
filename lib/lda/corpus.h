// A parsed corpus, kept in a spool so that it can be read many times and in any order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lib/io/spool.h"

namespace latent::lda {

struct TermWeight {
  uint32_t term;
  float weight;

  bool operator==(const TermWeight&) const = default;
};

struct Document {
  uint32_t row;                       // The row in the input, from 0.
  std::span<const TermWeight> terms;  // Distinct, in rising order, and at least one.
};

// Empty documents take no room: they are the gaps between rows.
class Corpus {
 public:
  // Consecutive documents that are read together.
  class Block {
   public:
    // The documents live until the block is filled again.
    std::span<const Document> documents() const { return documents_; }

   private:
    friend class Corpus;
    std::vector<TermWeight> records_;
    std::vector<Document> documents_;
  };

  static constexpr size_t kBlockDocuments = 16;

  // Bytes past `memory_limit` go to a temporary file.
  explicit Corpus(uint32_t terms, size_t memory_limit = 64 << 20);

  void Append(const Document& document);
  // Adds unused terms until the corpus has `least_terms`.
  void Widen(uint32_t least_terms) { term_totals_.resize(std::max(terms(), least_terms)); }

  uint32_t terms() const { return term_totals_.size(); }
  uint64_t documents() const { return documents_; }
  uint64_t entries() const { return entries_; }
  // The weight of each term in all documents together.
  std::span<const double> term_totals() const { return term_totals_; }

  size_t blocks() const { return block_starts_.size(); }
  // Threads may read at once.
  void ReadBlock(size_t index, Block& block) const;
  // Visits in order. A document lives only for its call.
  void ForEach(const std::function<void(const Document&)>& visit) const;

 private:
  io::Spool spool_;
  std::vector<uint64_t> block_starts_;
  std::vector<double> term_totals_;
  uint64_t documents_ = 0;
  uint64_t entries_ = 0;
  std::string last_block_;  // The last block is spooled, in one write, when the next starts.
};

}  // namespace latent::lda
