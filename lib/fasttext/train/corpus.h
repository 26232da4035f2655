// Reads the training input once, from any kind of file: its text, and its vocabulary.
#pragma once

#include <string>

#include "lib/data/observer.h"
#include "lib/fasttext/files/word_vectors.h"
#include "lib/fasttext/train/schedule.h"
#include "lib/fasttext/train/train_options.h"
#include "lib/fasttext/train/training_text.h"
#include "lib/fasttext/train/vocabulary.h"

namespace latent::fasttext {

struct Corpus {
  std::string name;
  TrainingText text;
  Vocabulary vocabulary;  // Pruned, with the pretrained words added.
  WordVectors pretrained;
  CorpusSize size;
};

// Throws if there is nothing to train on. `known` may give the labels of a model to retrain.
Corpus ReadCorpus(const TrainOptions& options, data::Observer& observer,
                  const LabelIndex* known = nullptr);

}  // namespace latent::fasttext
