// Trains and tests on the examples in a file or folder: labelled lines, JSON Lines or tables.
#pragma once

#include <string>

#include "lib/data/context.h"
#include "lib/data/record.h"
#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/train/autotune.h"

namespace latent::fasttext {

struct ExampleInputs {
  data::RecordInputs records{.paths = {""}};  // One file, or a folder of files of examples.
  std::string label_field;                    // Holds a label or a list of them.
};

struct TrainingFiles {
  ExampleInputs input;
  std::string pretrained_vectors;  // A .vec file, if not empty.
  std::string
      validation;  // If not empty, the options are tuned on this, which is written like `input`.
};

Model TrainOnFiles(const TrainingFiles& files, const TrainOptions& options,
                   const AutotuneOptions& tuning, data::Context& context);

Model RetrainOnFile(const Model& pruned, const ExampleInputs& inputs, TrainOptions options,
                    data::Context& context);

// Unless it is `exact`, the file must have a label of the model.
Scorecard EvaluateFile(const Classifier& classifier, const ExampleInputs& inputs,
                       const Query& query, bool exact, data::Context& context);

}  // namespace latent::fasttext
