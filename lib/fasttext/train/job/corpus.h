// The training examples, read once: their text, and its vocabulary.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/fasttext/word_vectors.h"
#include "lib/data/context.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/train/job/schedule.h"
#include "lib/fasttext/train/job/training_text.h"
#include "lib/fasttext/train/job/vocabulary.h"

namespace latent::fasttext {

// What training starts from, if not from nothing. At most one is set.
struct Start {
  std::shared_ptr<const formats::WordVectors> pretrained;
  std::optional<Model> base;  // A model to train further.
};

struct Corpus {
  std::string name;
  TrainingText text;
  std::shared_ptr<Vocabulary> vocabulary;  // Pruned. The models of this corpus point into it.
  Start start;
  CorpusSize size;
};

// A corpus to retrain a model on. Throws if there is nothing to learn from.
Corpus CountCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   Start start = {});

// A corpus for a new model, whose labels are checked, and whose vocabulary gains any
// pretrained words.
Corpus BuildCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   Start start = {});

}  // namespace latent::fasttext
