// The arithmetic of collapsed variational Bayes in its zero-order form, CVB0 (Asuncion, Welling,
// Smyth and Teh, 2009).
//
// A token's responsibility r[k] is in proportion to b[k] * (g[k] - r[k]): the topic's probability
// of the word, times gamma, the document's count and prior for the topic, without the token itself.
// Solving that for r gives
//
//     r[k] = g[k] * b[k] / (z + b[k]),  where z is the number that makes r sum to 1.
//
// So a term of a document needs one number of state, z, and not one for each topic. A sweep
// computes r, scales it to sum to 1, and multiplies z by the sum that it had.
// The E-step gets to the same fixed point sooner, with momentum and by seldom dividing.
//
// The kernels give the same bits on every call, but differ between SIMD targets and makes of CPU:
// r is within 4e-4 of itself in the E-step, and exact but for rounding in the M-step.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "lib/simd/aligned_array.h"

namespace latent::lda {

// Every `float*` here is a row with a value for each topic: aligned as an AlignedArray is, this
// long, and padded with zeros.
constexpr size_t RowSize(size_t topics) { return simd::RoundUp(topics, simd::kMaxFloatLanes); }

// Asks for a row that is about to be used, which is seldom in this core's cache.
inline void PrefetchRow(const float* row, size_t topics) {
  constexpr size_t kFloatsPerLine = 16;
  constexpr size_t kMaxFloats = 128;  // The hardware follows a longer row by itself.
  for (size_t k = 0; k < std::min(topics, kMaxFloats); k += kFloatsPerLine)
    __builtin_prefetch(row + k);
}

// FitDocument asks for the words' rows this far ahead, and leaves the first ones to its caller.
inline constexpr size_t kRowsAhead = 12;

// Turns a word's row into probabilities: b[k] = (scale * row[k] + eta) / totals[k].
struct TopicScale {
  size_t topics;
  float scale;
  float eta;
  const float* totals;  // This row is padded with ones.
};

// A lighter weight gets the responsibilities of a token of this weight.
inline constexpr float kMinToken = 1e-6F;

// One term of one document.
struct DocTermEntry {
  const float* word;   // The word's row.
  const float* gamma;  // The document's row.
  float weight;
  float normaliser;          // z, divided by the weight of one token if that is a fraction.
  float responsibility_sum;  // The sum of r before scaling, in the latest sweep.
};

// The floats of scratch space for FitDocument with this many entries. The other kernels need
// no more than for none.
constexpr size_t ScratchSize(size_t topics, size_t entries) {
  return (6 + entries) * RowSize(topics);
}

struct FitLimits {
  int sweeps;
  float threshold;  // Stop once a sweep changes g by fewer tokens, on average over topics.
};

// The E-step. Given each entry's word and weight, fills in the rest, sets `gamma` to alpha
// plus the tokens in each topic, and returns the number of sweeps.
int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<DocTermEntry> entries, float* gamma, float* scratch);

// The M-step. Sums the responsibilities of one word's entries, adds that to `tokens`,
// and adds `step` times as much to `word`.
void UpdateWord(const TopicScale& model, std::span<DocTermEntry> entries, float step, float* word,
                float* tokens, float* scratch);

// Sets `sum` to `row` plus `factor` times `more`.
void SumRows(size_t topics, const float* row, float factor, const float* more, float* sum);

// The evidence on alpha in two tokens of a fitted document. Given the topics, a pair's likelihood
// is exact in a document of any length, whereas CVB0's counts of a short one favour a small alpha.
// Returns the probability that one token copied the other's topic, and adds the probability that
// it drew each topic afresh to the first row of `scratch`.
double WeighPair(const TopicScale& model, const float* alpha, float token_weight,
                 const DocTermEntry& first, const DocTermEntry& second, float* scratch);

}  // namespace latent::lda
