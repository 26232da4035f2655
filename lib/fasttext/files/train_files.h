// Trains on the examples in files, and measures the training on some that it has not seen.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lib/fasttext/files/examples.h"
#include "lib/fasttext/train/autotune.h"

namespace latent::fasttext {

struct TrainingFiles {
  ExampleInputs input;
  // Each of these is used if it is not empty.
  std::string pretrained_vectors;  // A .vec file.
  std::string validation;          // The options are tuned on this, which is written like `input`.
  std::optional<Model> base;       // The options must be those of InheritOptions.
  std::string checkpoint;
  double checkpoint_every = 600;  // Seconds.
};

// A test of the options on the examples themselves. One of the first two is set.
struct Validation {
  size_t folds = 0;    // Each is tested by a model of the others, and then all are trained on.
  double holdout = 0;  // This share is tested, and the model is that of the rest.
  bool needs_model = true;
  bool needs_origins = false;
  std::function<Evaluation::Options(const LabelNames& names)> options;
  std::function<void(Evaluation& evaluation)> conclude;  // It may throw to end the job.
};

Model TrainOnFiles(const TrainingFiles& files, const TrainOptions& options,
                   const AutotuneOptions& tuning, data::Context& context);

std::optional<Model> ValidateOnFiles(const TrainingFiles& files, const TrainOptions& options,
                                     const Validation& validation, data::Context& context);

Model RetrainOnFiles(const Model& pruned, const ExampleInputs& inputs, TrainOptions options,
                     data::Context& context);

}  // namespace latent::fasttext
