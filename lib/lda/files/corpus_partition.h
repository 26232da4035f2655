// Reads one rank's partition of a corpus that is in one file or in several.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/lda/matrix_market.h"
#include "lib/lda/corpus.h"
#include "lib/lda/files/matrix_reader.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

struct CorpusFiles {
  data::RecordInputs inputs;  // Matrices of different documents with the same terms, or text.
  std::string vocabulary;     // Empty if there is none.
  bool transpose = false;     // A matrix's columns are the documents.
};

struct CorpusPartition {
  Corpus corpus;                 // Perhaps empty, but as wide as every rank's.
  formats::MatrixHeader header;  // The header of the rank's first file.
};

// A rank runs these checks on each file that it opens.
struct FileChecks {
  std::function<void(const MatrixReader&)> before_reading;
  std::function<void(const Corpus&, const std::string& name)> after_reading;
};

// If there are files enough, each rank takes whole ones; if not, each takes a part of one.
// Files with different dictionaries, or with no entries among them, are a DataError. If the only
// file has been `peeked` at, reading goes on from there.
CorpusPartition ReadPartition(const CorpusFiles& files, const FileChecks& checks,
                              const Workers& workers,
                              std::optional<data::LineReader> peeked = std::nullopt);

}  // namespace latent::lda
