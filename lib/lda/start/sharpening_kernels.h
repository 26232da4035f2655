// CVB0 as in lib/lda/variational/kernels.h, cut down for exactly two sweeps over topics that stay
// fixed for a whole pass. The first sweep then needs no sum over the topics.
#pragma once

#include <cstddef>
#include <span>

#include "lib/lda/variational/kernels.h"
#include "lib/lda/variational/minibatch.h"

namespace latent::lda {

// The rows are as in those kernels.
struct SharpeningTables {
  size_t topics;
  const float* alpha;
  float mean_alpha;
  const float* probabilities;  // A row for each term: b.
  const float* row_sums;       // Of those.
  float* gammas;               // A row for each document.
  float* normalisers;          // The z of each entry.
};

inline constexpr size_t kSharpeningScratchRows = 5;
// The kernels prefetch for later entries, so the items of both lists need so many spare ones.
inline constexpr size_t kSharpeningLookahead = 32;

// The E-step of some documents. It sets their gammas and their entries' normalisers.
void SweepTwice(const SharpeningTables& tables, const Lists<TermWeight>& documents, size_t begin,
                size_t end, float* scratch);

// The M-step of one term. It sets the row `counts` to the term's tokens in each topic.
void Recount(const SharpeningTables& tables, size_t term, std::span<const Occurrence> occurrences,
             float* counts, float* scratch);

// Sets a term's probabilities to (counts + eta) * scales, and returns their sum.
float Smooth(size_t topics, const float* counts, float eta, const float* scales,
             float* probabilities);

}  // namespace latent::lda
