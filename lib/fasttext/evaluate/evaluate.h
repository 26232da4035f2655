// Runs a classifier over labelled examples and keeps the score.
#pragma once

#include "lib/data/context.h"
#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/examples.h"
#include "lib/fasttext/predict/classifier.h"

namespace latent::fasttext {

// A gold label that the model lacks is a miss, and a line without labels is a negative example. If
// it is `exact`, an example counts only if it has a known label and an input row, as in fastText.
// If the query needs probabilities, the scorecard has curves.
Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source, const Query& query,
                   bool exact, data::Context& context);

}  // namespace latent::fasttext
