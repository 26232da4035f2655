// The words of a corpus's terms, and the checks that the two belong together.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/lda/word_ids.h"
#include "lib/data/observer.h"
#include "lib/lda/files/matrix_reader.h"

namespace latent::lda {

class Vocabulary {
 public:
  // Reads a gensim text dictionary.
  explicit Vocabulary(const std::string& path);

  // Of its words, as a corpus records it.
  uint32_t checksum() const;

  // A DataError if it was written with another matrix, or fits this one the wrong way round.
  void RequireFit(const MatrixReader& matrix) const;

  // One word for each term, empty where the ids have a gap. A dictionary that ends before the
  // last term in use is a DataError; lesser mismatches are warnings.
  std::vector<std::string> WordsOf(std::span<const double> term_totals,
                                   data::Observer& observer) const;

 private:
  uint64_t id_limit() const { return uint64_t{entries_.back().id} + 1; }

  std::string name_;
  std::vector<formats::WordId> entries_;
};

}  // namespace latent::lda
