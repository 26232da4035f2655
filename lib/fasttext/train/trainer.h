// Trains a model of any kind. Exact training on one thread gives fastText's model, byte for byte.
#pragma once

#include "lib/data/observer.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/train/corpus.h"
#include "lib/fasttext/train/train_options.h"

namespace latent::fasttext {

// The model's vocabulary points into the corpus, which must outlive it.
Model Train(const Corpus& corpus, const TrainOptions& options, data::Observer& observer);

// Trains a model with dense matrices further, on copies of them. The model keeps its vocabulary
// and, but for the number of epochs, its settings.
Model Retrain(const Model& trained, const Corpus& corpus, TrainOptions options,
              data::Observer& observer);

}  // namespace latent::fasttext
