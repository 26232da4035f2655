// The whole job of training: from the files of a corpus to a model with its words.
#pragma once

#include <optional>
#include <string>

#include "formats/lda/topic_model.h"
#include "lib/lda/files/text_files.h"
#include "lib/lda/options.h"

namespace latent::lda {

struct TrainFiles {
  TextInputs corpus;       // Matrices of different documents with the same terms, or text.
  std::string vocab;       // By default, the dictionary that lda-corpus wrote beside the matrix.
  bool transpose = false;  // A matrix's columns are the documents.
  std::string checkpoint;  // Empty for none.
  double checkpoint_every = 60;  // In seconds.
};

// A reader of the corpus if it is text. Otherwise `peeked` may be left a reader of the first
// matrix.
struct OpenedCorpus {
  std::optional<data::RecordReader> text;
  std::optional<data::LineReader> peeked;
};

// Throws an OptionError for a matrix that is to be filtered as text.
OpenedCorpus OpenCorpus(const TrainFiles& files, data::Context& context);

// Reads the corpus's files as matrices.
NamedCorpus ReadMatrices(const TrainFiles& files, std::optional<data::LineReader> peeked,
                         const TrainOptions& options, const formats::TopicModel* base,
                         data::Context& context, parallel::Ranks& ranks);

// The options have their number of topics. Whatever a matrix's header shows to be wrong is reported
// before its entries are read. Training goes on from any `base`.
// Text, or a matrix with a dictionary, may add words to the base. Every rank gets the model.
formats::TopicModel Train(const TrainFiles& files, const TrainOptions& options,
                          const formats::TopicModel* base, data::Context& context,
                          parallel::Ranks& ranks);

}  // namespace latent::lda
