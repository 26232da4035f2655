// The running average of tokens by term and topic, which online training decays and adds to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/topic_model.h"
#include "lib/lda/kernels.h"
#include "lib/lda/random.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {

// A count is its stored value times one shared scale, so decaying all of them touches no row.
class TopicCounts {
 public:
  // Spreads each term's total over the topics, with a little noise to set them apart.
  TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta, Random random,
              parallel::ThreadPool& pool);

  float* Row(size_t term) { return rows_.data() + term * RowSize(topics_); }
  TopicScale scale() const;

  // An update makes every count `keep` times itself plus `gain` times the minibatch's tokens.
  struct Blend {
    double keep;  // Above 0.
    double gain;
  };

  // First the caller adds this many times its tokens to each row; scale() does not change.
  float RowStep(Blend blend) const { return static_cast<float>(blend.gain / scale_ / blend.keep); }
  // Then it reports the sum of those tokens in each topic.
  void FinishUpdate(Blend blend, std::span<const double> tokens, parallel::ThreadPool& pool);

  // Hands the counts over without copying them. The average favours the words of the latest
  // minibatches, so each term's counts are first scaled to its true total.
  formats::TopicModel IntoModel(std::span<const double> term_totals, parallel::ThreadPool& pool) &&;

 private:
  void ScaleRowTo(size_t term, double total);
  void ApplyScale(parallel::ThreadPool& pool);
  void RefreshSmoothedTotals();

  uint32_t terms_;
  uint32_t topics_;
  double eta_;
  double scale_ = 1;
  simd::AlignedArray<float> rows_;
  std::vector<double> totals_;                 // The sum of each topic's counts.
  simd::AlignedArray<float> smoothed_totals_;  // With eta for every term.
};

}  // namespace latent::lda
