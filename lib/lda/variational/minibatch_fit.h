// The E-step and the M-step of one minibatch, in runs that threads can take in any order.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/lda/training_job.h"
#include "lib/lda/variational/fitter.h"
#include "lib/lda/variational/minibatch.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// The sufficient statistics of an update, apart from its tokens by term and topic.
struct SufficientStats {
  explicit SufficientStats(size_t topics) : tokens(topics), pair_outcomes(topics + 1) {}

  uint64_t documents = 0;
  std::vector<double> tokens;
  // WeighPair's sums for each topic, and then the sum of its results. Zeros unless alpha is
  // learned.
  std::vector<double> pair_outcomes;
};

// Call Start, every EStep, StartMStep, every MStep and AddTo, in that order.
class MinibatchFit {
 public:
  // The minibatch, and what `view` points to, outlive the fit.
  void Start(const Minibatch& batch, const TopicView& view, const TrainingJob& job);

  void EStep(size_t run, Fitter& fitter);

  // Between the two steps, gathers the fitted documents of all ranks into `all`, for the M-step.
  void Gather(parallel::Ranks& ranks, WordIndexer& indexer, Minibatch& all);

  // The minibatch has been laid out by word by now.
  void StartMStep();

  // Adds `step` times each word's tokens to its row of `rows`, which may be the view's own.
  // That row has the term's number, unless `row_of_term` gives another.
  void MStep(size_t run, float step, float* rows, Fitter& fitter,
             std::span<const uint32_t> row_of_term = {});

  // Sums in the order of the runs, and so alike at any thread count.
  void AddTo(SufficientStats& stats) const;

 private:
  size_t topics() const { return view_.scale.topics; }
  float* GammaOf(size_t document) { return gammas_.data() + document * RowSize(topics()); }
  void SamplePairs(std::span<const DocTermEntry> entries, simd::Random random, size_t run,
                   Fitter& fitter);

  const Minibatch* batch_ = nullptr;
  TopicView view_{};
  FitLimits limits_{};
  float token_weight_ = 1;
  simd::AlignedArray<float> gammas_;               // The E-step's gamma for each document.
  std::vector<float> normalisers_;                 // The E-step's z for each entry.
  std::vector<std::vector<double>> run_outcomes_;  // For each run, if alpha is learned.
  simd::AlignedArray<float> run_tokens_;           // The M-step's row for each run of words.
};

}  // namespace latent::lda
