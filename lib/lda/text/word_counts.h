// Counts every word of every document, before it is known which words will be kept.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/bytes.h"
#include "lib/data/observer.h"
#include "lib/data/record_reader.h"
#include "lib/data/word_table.h"
#include "lib/io/spool.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

struct WordCount {
  uint32_t document;
  uint32_t word;
  uint32_t count;
};

struct WordCounts {
  uint32_t documents = 0;
  data::WordTable words;
  std::vector<uint64_t> document_frequencies;  // Of each word.
  io::Spool spool{64 << 20};                   // WordCount records, in order of documents,
  std::vector<uint64_t> block_starts = {0};    // in blocks of whole documents.

  size_t blocks() const { return block_starts.size() - 1; }

  // Replaces `counts` with those of a block, in order of documents and terms, with each word turned
  // into its term, or left out if that is WordTable::kAbsent. Returns how many documents had any
  // word. Threads may read at once.
  uint64_t ReadBlock(size_t index, std::span<const uint32_t> term_of,
                     std::vector<WordCount>& counts) const;
};

// Sends a line with each document's id to `ids`. Memory follows the number of distinct words.
WordCounts CountWords(data::RecordReader& reader, const Lexicon& lexicon,
                      const formats::ByteSink& ids, parallel::ThreadPool& pool,
                      data::Observer& observer);

}  // namespace latent::lda
