// From hidden vectors to scores and probabilities.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/fasttext/row_kernels.h"

namespace latent::fasttext {

enum class Rounding {
  // Bit-exact. Each lane holds a different label, so every dot product is one running sum in index
  // order, unfused, as it is in fastText.
  kFastText,
  // Whichever order is quickest on this CPU, with fused multiply-adds. The usual bounds hold: a sum
  // of n terms is within n roundings of the sum of their magnitudes.
  kQuickest,
};

// The plain form of what the next two compute.
inline float Dot(const float* row, const float* hidden, size_t dim) {
  float sum = 0;
  for (size_t j = 0; j < dim; ++j) sum += row[j] * hidden[j];
  return sum;
}

// scores[i] = rows[ids[i]] . hidden. For a matrix that changes between calls.
void DotRows(MutableRows rows, std::span<const uint32_t> ids, const float* hidden, float* scores,
             Rounding rounding);

// A matrix laid out for ScoreLines: label i's component j is at PanelIndex(i, j, dim), and labels
// are padded with zeros to a multiple of kPanelWidth.
inline constexpr size_t kPanelWidth = 16;
constexpr size_t PanelIndex(size_t label, size_t component, size_t dim) {
  return (label / kPanelWidth * dim + component) * kPanelWidth + label % kPanelWidth;
}

// scores[line][label] = panels[label] . hidden[line], for all the scores.dim padded labels.
void ScoreLines(const float* panels, const RowView& hidden, size_t lines, MutableRows scores,
                Rounding rounding);

// The same for one line, in double precision.
void ScoreInDouble(const float* panels, std::span<const double> hidden, std::span<double> scores);

float Largest(std::span<const float> values);

// The index of the first value from `start` on that is not below `cutoff`, or else values.size().
size_t FindAtLeast(std::span<const float> values, size_t start, float cutoff);

// Turns scores into probabilities as fastText does, which takes exp in double precision.
// Returns false, and leaves garbage, if a score is NaN or the largest is infinite.
bool Softmax(std::span<float> scores, Rounding rounding);

// The logistic function, within 1e-6, of a multiple of 16 scores. Returns false if one is NaN.
bool Sigmoid(std::span<float> scores);

}  // namespace latent::fasttext
