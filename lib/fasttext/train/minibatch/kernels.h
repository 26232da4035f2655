// The arithmetic of a minibatch. Rows are whole cache lines: their width is a multiple of
// kRowAlignment, and so is their address in floats. Multiply-adds are fused, so the last digits
// depend on the SIMD target, but a result never depends on what else is in the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/fasttext/row_kernels.h"

namespace latent::fasttext::minibatch {

inline constexpr size_t kRowAlignment = 16;

// One of several equal shares of the rows of a matrix, dealt out by a hash. Neighbours stay
// together, or a CPU that reads ahead would keep taking rows from another's cache.
struct Share {
  static constexpr int kNeighbourBits = 4;
  static constexpr uint32_t kMultiplier = 0x9E3779B1;

  Share(uint64_t index, uint64_t count)
      : first((index << 32) / count), last(((index + 1) << 32) / count - 1) {}

  bool Has(uint32_t row) const {
    return (row >> kNeighbourBits) * kMultiplier - first <= last - first;
  }

  uint32_t first;
  uint32_t last;
};

// Copies the ids that are in the share, and returns their number. `selected` has room for
// kRowAlignment more than there are `ids`.
size_t SelectRows(std::span<const uint32_t> ids, Share share, uint32_t* selected);

struct WeightedRows {
  std::span<const uint32_t> ids;
  const float* weights = nullptr;  // Null for all ones.
  size_t following = 0;            // How many ids lie after `ids`, for their rows to be prefetched.
};

// sum = the total of weight * rows[id].
void SumRows(MutableRows rows, const WeightedRows& list, float* sum);

// rows[id] += weight * addend, in order.
void SpreadRow(const float* addend, const WeightedRows& list, MutableRows rows);

float SquaredLength(std::span<const float> row);

// scores[i][label] = hidden[i] . labels[label], for the first `examples` and for the labels from
// `first` up to `end`, which are both multiples of kRowAlignment.
void ScoreLabels(MutableRows hidden, size_t examples, MutableRows labels, size_t first, size_t end,
                 MutableRows scores);

// Russian roulette: an error below `small` is kept at that size, with the chance that keeps its
// mean. Writes the survivors and their positions, and returns their number. The number of errors is
// a multiple of kRowAlignment, and the outputs have room for as many.
size_t SampleErrors(std::span<const float> errors, float small, uint32_t seed, uint32_t* ids,
                    float* survivors);

// The first `count` values get `size` with a random sign, and the rest of the row is zero.
void RandomizeRow(std::span<float> row, size_t count, float size, uint32_t seed);

}  // namespace latent::fasttext::minibatch
