// Reads one rank's partition of a corpus that is in one matrix or in several.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "lib/lda/files/matrix_reader.h"
#include "lib/lda/term_map.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

struct MatrixFiles {
  std::span<const std::string> paths;  // Each has other documents, and the same terms.
  bool may_differ_in_width;            // A dictionary vouches that their terms are the same.
  std::function<MatrixReader(const std::string& path)> open;
  std::function<Corpus(MatrixReader&)> read;
};

// If there are files enough, each rank takes whole ones; if not, each takes a part of one. The
// result has no words, and the header of the rank's first file. It may be empty, but is as wide as
// every rank's. Files with different dictionaries, or with no entries among them, are a DataError.
NamedCorpus ReadPartition(const MatrixFiles& files, parallel::Ranks& ranks);

}  // namespace latent::lda
