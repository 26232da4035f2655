// Runs a classifier over labelled examples and keeps the score.
#pragma once

#include <functional>

#include "lib/data/line_reader.h"
#include "lib/data/observer.h"
#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/files/json_examples.h"
#include "lib/fasttext/predict/classifier.h"

namespace latent::fasttext {

struct EvaluateOptions {
  Query query{.needs_probabilities = false};  // If it needs them, the scorecard has curves.
  ExampleFormat format;
  int threads = 1;
};

// `next` is like LineReader::Next. As in fastText, an example counts only if it has a label that
// the model knows, and at least one input row.
Scorecard Evaluate(const Classifier& classifier, const std::function<bool(data::LineBlock&)>& next,
                   const EvaluateOptions& options, data::Observer& observer);

// The same for a file. Warns of the examples that were left out, and throws if all were.
Scorecard EvaluateFile(const Classifier& classifier, const std::string& path,
                       const EvaluateOptions& options, data::Observer& observer);

}  // namespace latent::fasttext
