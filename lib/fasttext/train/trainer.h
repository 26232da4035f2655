// Trains a model of any kind. Exact training gives fastText's model, byte for byte.
#pragma once

#include "lib/fasttext/model.h"
#include "lib/fasttext/train/corpus.h"
#include "lib/fasttext/train/train_options.h"

namespace latent::fasttext {

// The options have been checked.
Model Train(const Corpus& corpus, const TrainOptions& options, data::Context& context);

// Trains a model with dense matrices further, on copies of them. The model keeps its vocabulary
// and, but for the number of epochs, its settings.
Model Retrain(const Model& trained, const Corpus& corpus, TrainOptions options,
              data::Context& context);

}  // namespace latent::fasttext
