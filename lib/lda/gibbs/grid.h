// Cuts the tokens into blocks that threads can sample side by side (Yan, Xu and Qi, 2009).
//
// The documents are divided into P parts with about equal numbers of tokens, and so are the terms.
// A block is the tokens of one part of each. A round is P blocks that share no document and no
// term, and a sweep is P rounds. P depends on the corpus alone, and so the result of a sweep does
// not depend on the number of threads.
//
// A checkpoint lists topics in the order of these tokens, so that order is part of its format.
// It records P, and whether the blocks are in order of terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/io/spool.h"
#include "lib/lda/corpus.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/sampler.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {

struct Grid {
  static constexpr size_t kMaxParts = 128;

  // A block's tokens are in order of documents, which are renumbered so that a part's are together.
  // With a `temp_dir`, which may be empty, the tokens lie in a file there.
  Grid(const Corpus& corpus, const CorpusStats& stats, size_t part_count,
       parallel::ThreadPool& pool, const std::optional<std::string>& temp_dir = std::nullopt);

  // The most memory that tokens in a file take at once.
  static double ResidentBytes(const CorpusStats& stats, size_t parts);
  // Hands that memory back. Call it after each round.
  void Release() const {
    if (file) file->Release();
  }

  // The blocks of one part of the terms lie together, so that a walk through all the tokens stays
  // among few rows at a time.
  size_t BlockOf(size_t round, size_t document_part) const {
    return (document_part + round) % parts * parts + document_part;
  }

  void OrderBlocksByTerm(parallel::ThreadPool& pool);

  size_t parts;
  simd::AlignedArray<Token> memory;  // One of these two holds the tokens.
  std::optional<io::MappedSpool> file;
  std::span<Token> tokens;
  std::vector<size_t> starts;         // Block b is the tokens from starts[b] to starts[b + 1].
  std::vector<uint32_t> lengths;      // The documents' lengths, by their new numbers.
  std::vector<uint32_t> term_places;  // Each term's row; those of one part lie together.
};

}  // namespace latent::lda::gibbs
