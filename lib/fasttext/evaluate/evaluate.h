// Runs a classifier over labelled examples and keeps the score.
#pragma once

#include "lib/data/observer.h"
#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/files/examples.h"
#include "lib/fasttext/predict/classifier.h"

namespace latent::fasttext {

struct EvaluateOptions {
  Query query{.needs_probabilities = false};  // If it needs them, the scorecard has curves.
  // As in fastText, an example then counts only if it has a known label and at least one input row.
  bool exact = false;
  int threads = 1;
};

// A gold label that the model lacks is a miss, and a line without labels is a negative example.
Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source,
                   const EvaluateOptions& options, data::Observer& observer);

// The same for a file or folder. Unless the options are exact, it must have a label of the model.
Scorecard EvaluateFile(const Classifier& classifier, const ExampleInputs& inputs,
                       const EvaluateOptions& options, data::Observer& observer);

}  // namespace latent::fasttext
