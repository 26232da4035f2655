// The size of the blocks of records that a classifier is given.
#pragma once

#include "lib/data/record.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {

// A block's predictions fit in a few megabytes, however short its lines are.
inline data::RecordRequest BlockRequest(const Classifier& classifier, const Query& query) {
  constexpr size_t kBlockPredictions = 1 << 18;
  return {.text_prefix = classifier.names().prefix(),
          .block_bytes = 128 << 10,
          .block_lines = 1 + kBlockPredictions / MaxPredictions(classifier, query)};
}

}  // namespace latent::fasttext
