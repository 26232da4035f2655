// The files that name a matrix's terms and documents, and the checks that they belong to it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/lda/topic_model.h"
#include "formats/lda/word_ids.h"
#include "lib/lda/files/matrix_reader.h"

namespace latent::lda {

class Vocabulary {
 public:
  Vocabulary(const std::string& path, const MatrixReader& matrix);

  // The dictionary that lda-corpus wrote beside `path`, if it has the checksum that `matrix`
  // records.
  static std::optional<Vocabulary> Beside(const std::string& path, const MatrixReader& matrix);

  uint32_t checksum() const;
  uint64_t id_limit() const { return uint64_t{dictionary_.entries.back().id} + 1; }

  // A DataError if the dictionary was written with another matrix, or fits this one the wrong way
  // round. It may have more words, since gensim sizes a matrix by the last id in use.
  void RequireFit(const MatrixReader& matrix) const;

  // One word for each term, empty where the ids have a gap. A term in use without a word is a
  // DataError. `model` is the one that the corpus is for, or null.
  std::vector<std::string> WordsOf(std::span<const double> term_totals,
                                   const formats::TopicModel* model) const;

 private:
  std::string name_;
  formats::Dictionary dictionary_;
};

// For columns that are matched to a model's terms by their places: a DataError unless the header,
// or the dictionary if there is one, shows that they can be.
void RequireSameTerms(const MatrixReader& matrix, const formats::TopicModel& model,
                      const std::optional<Vocabulary>& vocabulary);

// One id for each document, from a line each or from a table's column "id".
std::vector<std::string> ReadDocumentIds(const std::string& path, const MatrixReader& matrix);

}  // namespace latent::lda
