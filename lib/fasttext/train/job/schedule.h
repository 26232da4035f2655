// How long and how fast to train, where the user has not said.
#pragma once

#include <cstdint>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

// fastText's default for word vectors, and for retraining a pruned classifier.
inline constexpr double kWordVectorRate = 0.05;

// Minibatches do not diverge, but beyond this they learn little.
inline constexpr double kMaxRate = 100;

struct Schedule {
  int32_t epoch = 5;
  double lr = 0.1;  // At the start; it falls to zero.
};

struct CorpusSize {
  uint64_t examples = 0;
  uint64_t tokens = 0;
  size_t labels = 0;
};

// About how many input rows a word of a text brings.
double RowsPerToken(const formats::FastTextSettings& settings);

// The epochs and rate of `options`, and for those that it lacks, what suits a model with these
// settings. Word vectors and exact training get fastText's defaults.
Schedule ChooseSchedule(const TrainOptions& options, const formats::FastTextSettings& settings,
                        CorpusSize size);

// The same for a model whose weights are large already, and whose first steps must be smaller.
Schedule ChooseGentleSchedule(const TrainOptions& options,
                              const formats::FastTextSettings& settings, CorpusSize size);

}  // namespace latent::fasttext
