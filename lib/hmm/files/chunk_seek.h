// Finds a shard's whole sequences in a chunk file, balanced by their numbers of values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/hmm/sequences/chunk_file.h"
#include "lib/data/shard.h"
#include "lib/io/input.h"

namespace latent::hmm {

// The seeker uses the index of a plain file, and reads through a compressed or joined file.
// A fault in the file is a FormatError.
class ChunkSeeker {
 public:
  // A place in the file. A sequence takes up one position more than it has values, so that empty
  // ones are shared out too.
  struct Cut {
    uint64_t position = 0;
    uint64_t sequence = 0;  // The next to begin, from 0.
  };

  explicit ChunkSeeker(std::string path);

  // A sequence belongs to the shard that has its middle.
  data::Interval SequencesOf(const data::Overlap& overlap) const;

  // Moves a new reader of the file as near to the start of a sequence as the index allows.
  Cut Approach(uint64_t sequence, io::Input& input, formats::ChunkFileReader& reader) const;

 private:
  Cut NearestCut(uint64_t target) const;

  std::string path_;
  std::optional<formats::StoredChunkIndex> index_;
};

formats::ChunkFileReader ChunkReaderOf(io::Input& input);

}  // namespace latent::hmm
