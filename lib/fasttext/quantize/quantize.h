// Makes a classifier into a .ftz, as fasttext quantize does: prune, retrain, quantize.
#pragma once

#include <cstdint>
#include <functional>

#include "lib/data/observer.h"
#include "lib/fasttext/model.h"

namespace latent::fasttext {

struct QuantizeOptions {
  uint64_t cutoff = 0;     // The input rows to keep, by falling norm; 0 for all.
  uint64_t max_bytes = 0;  // If not 0, keeps as many as fit in a file of this size.
  int32_t dsub = 2;
  bool qnorm = false;  // Quantize the rows' norms apart from their directions.
  bool qout = false;   // Quantize the output matrix too.
  std::function<Model(const Model&)> retrain;  // If set, it is given the model after any pruning.
  int threads = 1;
};

Model Quantize(Model model, const QuantizeOptions& options, data::Observer& observer);

}  // namespace latent::fasttext
