// What the frames of a chunk file hold: chunks, and the index. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hmm/sequences/sequence.h"
#include "formats/limits.h"

namespace latent::formats {

struct Chunk {
  uint64_t values_before = 0;          // In all earlier chunks.
  size_t words_before = 0;             // In all earlier chunks, as the reader counts them.
  std::vector<std::string> new_words;  // Added to the file's list, which the values index.
  SequenceBlock block;
  bool is_fasta = false;  // Whether the words are letters of FASTA. The file's header says so.
};

// Appends to `bytes`. The chunk has at least one piece.
void EncodeChunk(const Chunk& chunk, std::string& bytes);
void DecodeChunk(std::string_view bytes, Chunk& chunk, const Reserve& reserve = ReserveNothing);

// What a reader needs in order to start in the middle of a file. The writer builds it as it goes,
// and so does a reader that starts at the beginning, to check it.
class ChunkIndex {
 public:
  struct Entry {
    uint64_t offset;
    uint64_t sequences_begun;
    uint64_t values_before;
  };

  // `offset` is that of the chunk's frame.
  void Add(uint64_t offset, const Chunk& chunk);

  uint64_t values() const { return values_; }
  size_t words() const { return words_; }

  // `offset` is that of the index's own frame.
  std::string Encode(uint64_t offset) const;

 private:
  std::vector<Entry> entries_;
  uint64_t sequences_ = 0;
  uint64_t values_ = 0;
  size_t words_ = 0;
  std::string encoded_words_;
};

struct StoredChunkIndex {
  uint64_t sequences = 0;
  uint64_t values = 0;
  std::vector<ChunkIndex::Entry> entries;
  std::vector<std::string> words;
};

StoredChunkIndex DecodeChunkIndex(std::string_view bytes, const Reserve& reserve);

}  // namespace latent::formats
