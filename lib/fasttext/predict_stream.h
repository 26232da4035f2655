// Streams text through a classifier, and writes one answer for each line in the same order.
#pragma once

#include <string>
#include <vector>

#include "lib/data/observer.h"
#include "lib/fasttext/classifier.h"
#include "lib/fasttext/predictor.h"
#include "lib/io/output.h"

namespace latent::fasttext {

struct PredictOptions {
  Query query;  // If it needs probabilities, they are printed.
  Precision precision = Precision::kSameLabels;
  int threads = 1;
};

void PredictLines(const Classifier& classifier, const std::vector<std::string>& inputs,
                  const PredictOptions& options, io::Output& output, data::Observer& observer);

}  // namespace latent::fasttext
