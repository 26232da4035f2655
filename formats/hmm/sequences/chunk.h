// What the frames of a chunk file hold: chunks, and the index. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hmm/sequences/sequence.h"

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
void DecodeChunk(std::string_view bytes, Chunk& chunk);

// What a reader needs in order to start in the middle of a file. The writer builds it as it goes,
// and so does a reader that starts at the beginning, to check it.
struct ChunkIndex {
  struct Entry {
    uint64_t offset;
    uint64_t sequences_begun;
    uint64_t values_before;
  };

  // `offset` is that of the chunk's frame.
  void Add(uint64_t offset, const Chunk& chunk);

  // `offset` is that of the index's own frame.
  std::string Encode(uint64_t offset) const;

  static ChunkIndex Decode(std::string_view bytes);

  uint64_t sequences = 0;
  uint64_t values = 0;
  std::vector<Entry> entries;
  std::vector<std::string> words;
};

}  // namespace latent::formats
