// The two ways to make a model smaller.
#pragma once

#include <cstdint>
#include <functional>

#include "lib/data/context.h"
#include "lib/fasttext/model.h"

namespace latent::fasttext {

struct QuantizeOptions {
  uint64_t cutoff = 0;     // The input rows to keep, by falling norm; 0 for all.
  uint64_t max_bytes = 0;  // If not 0, keeps as many as fit in a file of this size.
  int32_t dsub = 2;
  bool qnorm = false;  // Quantize the rows' norms apart from their directions.
  bool qout = false;   // Quantize the output matrix too.
  std::function<Model(const Model&)> retrain;  // If set, it is given the model after any pruning.
};

// Makes a classifier into a .ftz, as fasttext quantize does: prune, retrain, quantize.
Model Quantize(Model model, const QuantizeOptions& options, data::Context& context);

// Stores the input rows as 16-bit floats or 8-bit integers, and keeps all else as it is.
Model Compact(Model model, formats::RowType type, data::Context& context);

}  // namespace latent::fasttext
