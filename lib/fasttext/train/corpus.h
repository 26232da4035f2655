// The training examples, read once: their text, and its vocabulary.
#pragma once

#include <memory>
#include <string>

#include "formats/fasttext/word_vectors.h"
#include "lib/data/context.h"
#include "lib/fasttext/train/schedule.h"
#include "lib/fasttext/train/training_text.h"
#include "lib/fasttext/train/vocabulary.h"

namespace latent::fasttext {

struct Corpus {
  std::string name;
  TrainingText text;
  std::shared_ptr<Vocabulary> vocabulary;  // Pruned. The models of this corpus point into it.
  formats::WordVectors pretrained;
  CorpusSize size;
};

// A corpus to retrain a model on. Throws if there is nothing to learn from.
Corpus CountCorpus(const ExampleSource& source, const TrainOptions& options,
                   data::Context& context);

// A corpus for a new model, whose labels are checked and whose vocabulary gains the pretrained
// words.
Corpus BuildCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   formats::WordVectors pretrained = {});

}  // namespace latent::fasttext
