// Searches for the training options that do best on a validation set, as fastText's autotune does.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "lib/data/observer.h"
#include "lib/fasttext/evaluate/metric.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/train/corpus.h"

namespace latent::fasttext {

struct AutotuneOptions {
  std::string validation;
  Metric metric{"f1"};
  int64_t predictions = 1;  // Labels for each example; -1 for all.
  double duration = 300;
  uint64_t modelsize = 0;  // If not 0, every trial is quantized to fit.
  int32_t dsub = 2;
  std::set<std::string> fixed;  // Flags that are not searched, such as "epoch".
};

// The first trial has the given options, and each later one varies the best so far, more boldly
// early on. The winner is trained again at the end, so that only one model is ever in memory.
Model Autotune(const Corpus& corpus, const TrainOptions& options, const AutotuneOptions& tuning,
               data::Observer& observer);

}  // namespace latent::fasttext
