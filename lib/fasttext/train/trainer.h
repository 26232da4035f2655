// Trains a model of any kind. Exact training gives fastText's model, byte for byte.
#pragma once

#include "lib/fasttext/model.h"
#include "lib/fasttext/train/job/checkpoints.h"
#include "lib/fasttext/train/job/corpus.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

// The settings and the vocabulary that Train gives its model, without the matrices.
Model Untrained(const Corpus& corpus, const TrainOptions& options);

// The options have been checked, and under a base model have its settings.
Model Train(const Corpus& corpus, const TrainOptions& options, data::Context& context,
            Checkpoints* checkpoints = nullptr);

// Writes what Train gave for these options, widened if it has stayed narrow.
void WriteTrained(const Model& model, const TrainOptions& options, data::Context& context,
                  const formats::ByteSink& sink);

// Trains a model with dense matrices further, on copies of them. The model keeps its vocabulary
// and, but for the number of epochs, its settings.
Model Retrain(const Model& trained, const Corpus& corpus, TrainOptions options,
              data::Context& context);

}  // namespace latent::fasttext
