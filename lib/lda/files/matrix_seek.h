// Finds a shard's documents in a Matrix Market file without reading the rest of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/lda/matrix_entries.h"
#include "lib/data/shard.h"
#include "lib/io/context.h"

namespace latent::lda {

struct MatrixLayout {
  std::string path;
  formats::MatrixHeader header;
  bool transpose = false;
  uint64_t header_bytes = 0;

  uint32_t documents() const { return transpose ? header.columns : header.rows; }
  uint32_t DocumentOf(const formats::MatrixEntry& entry) const {
    return transpose ? entry.column : entry.row;
  }
};

struct MatrixPart {
  data::Interval text;
  data::Interval documents;
};

// The parts of all shards tile the entries' text, and also the documents. Gives nothing unless the
// file is plain and a sample of it, which is the same for every shard, is in order of documents.
// The caller must still check that each entry of the part belongs to one of its documents.
std::optional<MatrixPart> SeekMatrixPart(const MatrixLayout& layout, data::Shard shard,
                                         io::Context& context);

// The lines after the header of a plain file that start with a digit.
uint64_t CountEntryLines(const MatrixLayout& layout, io::Context& context);

}  // namespace latent::lda
