// Counts every word of every document, before it is known which words will be kept.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/string_table.h"
#include "lib/io/block_spool.h"
#include "lib/lda/text/tokenizer.h"

namespace latent::lda {

struct WordCount {
  uint32_t document;
  uint32_t word;
  uint32_t count;
};

// Consecutive documents. A block numbers its own documents and words, so that threads share
// nothing.
struct WordBlock {
  void Clear();
  // Adds a document. Text that needs a segmenter is a FormatError, and adds nothing.
  void AddText(std::string_view text, Tokenizer& tokenizer);
  // Documents come in order, and the caller counts them.
  void AddWord(uint32_t document, std::string_view spelling, uint32_t count);

  uint32_t documents = 0;
  formats::StringTable words;
  std::vector<size_t> latest;  // The place in `counts` of each word's last record.
  std::vector<WordCount> counts;
};

// Memory follows the number of distinct words.
struct WordCounts {
  explicit WordCounts(const std::string& temp_dir) : spool(temp_dir) {}

  // Appends the block's documents, and leaves it fit only to be cleared.
  void Merge(WordBlock& block);

  // Replaces `counts` with those of a block, in order of documents and terms, with each word turned
  // into its term, or left out if that is kAbsent. Returns how many documents had any word. Threads
  // may read at once.
  uint64_t ReadBlock(size_t index, std::span<const uint32_t> term_of,
                     std::vector<WordCount>& counts) const;

  io::BlockSpool spool;  // WordCount records, in order of documents.
  uint32_t documents = 0;
  formats::StringTable words;
  std::vector<uint64_t> document_frequencies;  // Of each word.
};

}  // namespace latent::lda
