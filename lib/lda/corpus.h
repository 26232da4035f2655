// A parsed corpus, in a spool or in its owner's memory, that can be read many times in any order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/io/block_spool.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/rounding.h"

namespace latent::lda {

struct TermWeight {
  uint32_t term;
  float weight;

  bool operator==(const TermWeight&) const = default;
};

// Puts the terms in rising order, and sums the weights of any that is repeated.
void SortAndSum(std::vector<TermWeight>& terms);

double TokensOf(std::span<const TermWeight> terms);

// A float from 2^23 up is always whole.
inline bool IsFraction(float weight) {
  return weight < 0x1p23F && weight != static_cast<float>(static_cast<int32_t>(weight));
}

struct Document {
  uint32_t row;                       // The row in the input, from 0.
  std::span<const TermWeight> terms;  // Distinct, in rising order, and at least one.
};

// Empty documents take no room: they are the gaps between rows.
class Corpus {
 public:
  // The buffers into which consecutive documents are read together.
  struct Block {
    std::vector<TermWeight> records;
    std::vector<Document> documents;
  };

  static constexpr size_t kBlockDocuments = 16;

  // A large corpus overflows into a file in `temp_dir`.
  explicit Corpus(uint32_t terms, const std::string& temp_dir = "")
      : spool_(temp_dir), term_totals_(terms) {}

  // Gives the terms of a row, which may be empty. Threads may call it at once.
  using RowReader = std::function<std::vector<TermWeight>(uint32_t row)>;
  // This corpus keeps no terms. Its documents are appended in order of rows, and are read again
  // from their owner whenever they are needed.
  Corpus(uint32_t terms, RowReader owner) : Corpus(terms) { owner_ = std::move(owner); }

  void Append(const Document& document);
  // Adds unused terms until the corpus has `least_terms`.
  void Widen(uint32_t least_terms) { term_totals_.resize(std::max(terms(), least_terms)); }

  bool has_owner() const { return owner_ != nullptr; }
  uint32_t terms() const { return term_totals_.size(); }
  uint64_t documents() const { return documents_; }
  uint64_t entries() const { return entries_; }
  bool has_fractions() const { return has_fractions_; }
  // The weight of each term in all documents together.
  std::span<const double> term_totals() const { return term_totals_; }

  size_t blocks() const { return simd::DivideUp(documents_, kBlockDocuments); }
  // The documents live until the block is filled again. Threads may read at once.
  std::span<const Document> ReadBlock(size_t index, Block& block) const;
  // The first block that may hold rows from `first` up to `end`, and the one after the last.
  // The documents must be in order of rows.
  std::pair<size_t, size_t> BlocksOf(uint64_t first, uint64_t end) const;
  // Visits in order. A document lives only for its call.
  void ForEach(const std::function<void(const Document&)>& visit) const;
  // Cuts the documents into so many slices, and visits each in order on one thread. `index` is the
  // document's place among all. If several calls throw, that of the earliest document counts.
  using SliceVisitor = std::function<void(size_t slice, uint64_t index, const Document&)>;
  void ForEachInSlices(size_t slices, parallel::ThreadPool& pool, const SliceVisitor& visit) const;

 private:
  struct Rows {
    uint32_t first, last;
  };

  void ReadFromOwner(Rows rows, std::vector<TermWeight>& records) const;

  io::BlockSpool spool_;
  RowReader owner_;
  std::vector<Rows> block_rows_;
  std::vector<double> term_totals_;
  uint64_t documents_ = 0;
  uint64_t entries_ = 0;
  bool has_fractions_ = false;
};

}  // namespace latent::lda
