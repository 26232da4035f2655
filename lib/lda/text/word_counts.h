// Counts every word of every document, before it is known which words will be kept.
#pragma once

#include <cstdint>
#include <mutex>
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
  std::vector<size_t> latest;         // The place in `counts` of each word's last record.
  std::vector<uint32_t> frequencies;  // How many records each word has.
  std::vector<WordCount> counts;
  std::string packed;  // The records as the spool keeps them, once a WordTable has taken the block.
};

// The distinct words of a corpus, with the number of documents that have each. The table is cut
// into shards by hash, so that threads can add blocks at once. A word's number thus depends on
// their pace, and some numbers below the limit are unused.
class WordTable {
 public:
  static constexpr uint32_t kShards = 64;

  // Adds the block's words, and packs its records with their numbers in this table.
  void Add(WordBlock& block);

  // The rest is for after the last Add.
  uint64_t size() const;
  uint32_t limit() const;
  uint32_t Find(std::string_view word) const;  // kAbsent if there is none.
  std::string_view operator[](uint32_t word) const {
    return shards_[word % kShards].words[word / kShards];
  }
  uint64_t Frequency(uint32_t word) const {
    return shards_[word % kShards].frequencies[word / kShards];
  }

  template <class Visit>
  void ForEachInShard(uint32_t shard, const Visit& visit) const {
    for (uint32_t i = 0; i < shards_[shard].words.size(); ++i) visit(i * kShards + shard);
  }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    formats::StringTable words;
    std::vector<uint32_t> frequencies;
  };

  std::vector<Shard> shards_ = std::vector<Shard>(kShards);
};

// Memory follows the number of distinct words.
struct WordCounts {
  explicit WordCounts(const std::string& temp_dir) : spool(temp_dir) {}

  // Appends the documents of a block that `words` has taken.
  void Append(const WordBlock& block);

  // Replaces `counts` with those of a block, in order of documents. Threads may read at once.
  void ReadBlock(size_t index, std::vector<WordCount>& counts) const;
  // The same in order of terms too, with each word turned into its term, or left out if that is
  // kAbsent. Returns how many documents had any word.
  uint64_t ReadBlock(size_t index, std::span<const uint32_t> term_of,
                     std::vector<WordCount>& counts) const;

  WordTable words;
  io::BlockSpool spool;  // Packed records, which number the documents within their block.
  std::vector<uint32_t> documents_before;  // For each block.
  uint32_t documents = 0;
};

}  // namespace latent::lda
