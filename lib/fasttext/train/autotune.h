// Searches for the training options that do best on a validation set, as fastText's autotune does.
#pragma once

#include <cstdint>
#include <optional>

#include "lib/fasttext/evaluate/metric.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/train/job/corpus.h"

namespace latent::fasttext {

struct AutotuneOptions {
  Metric metric{"f1"};
  int64_t predictions = 1;  // Labels for each example; -1 for all.
  double duration = 300;
  uint64_t modelsize = 0;  // If not 0, every trial is quantized to fit.
  std::optional<int32_t> dsub;
};

// As in 2M: powers of 1000. Throws std::invalid_argument.
uint64_t ParseModelSize(std::string_view text);

// The first trial has the given options, and each later one varies the unset ones of the best so
// far, more boldly early on. The winner is trained again at the end, so that only one model is ever
// in memory.
Model Autotune(const Corpus& corpus, const ExampleSource& validation, const TrainOptions& options,
               const AutotuneOptions& tuning, data::Context& context);

}  // namespace latent::fasttext
