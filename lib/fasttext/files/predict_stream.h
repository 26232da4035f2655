// Streams lines or JSON records through a classifier, and writes them out in the same order.
#pragma once

#include <string>
#include <vector>

#include "lib/data/observer.h"
#include "lib/data/shard.h"
#include "lib/fasttext/files/records.h"
#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/fasttext/predict/selection.h"
#include "lib/io/output.h"
#include "lib/io/output_set.h"

namespace latent::fasttext {

struct PredictOptions {
  Query query;  // For plain text, probabilities are printed if it needs them.
  bool exact = false;
  RecordOptions records;
  // Makes it a filter, which passes plain lines on as they are in place of their labels.
  const Selection* selection = nullptr;
  data::Shard shard;
  int threads = 1;
};

// One of `kept` and `by_label` is set. The caller commits them.
struct Destinations {
  io::Output* kept = nullptr;
  io::OutputSet* by_label = nullptr;  // Has a file for each label, and needs a selection.
  io::Output* rejects = nullptr;      // What the selection does not keep, and skipped lines.
};

void PredictStream(const Classifier& classifier, const std::vector<std::string>& inputs,
                   const PredictOptions& options, Destinations destinations,
                   data::Observer& observer);

}  // namespace latent::fasttext
