// The whole job of training: from the files of a corpus to a model with its words.
#pragma once

#include <string>

#include "formats/topic_model.h"
#include "lib/data/observer.h"
#include "lib/lda/options.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

struct CorpusFiles {
  std::string matrix;
  std::string vocabulary;  // Empty if there is none.
  bool transpose = false;  // The matrix's columns are the documents.
};

// Whatever the matrix's header shows to be wrong is reported before its entries are read.
// If `base` is given, training goes on from it, with its topics and by default its priors. A corpus
// with a vocabulary is matched to it by word, and may add words.
formats::TopicModel Train(const CorpusFiles& files, const TrainOptions& options,
                          parallel::ThreadPool& pool, data::Observer& observer,
                          const formats::TopicModel* base);

}  // namespace latent::lda
