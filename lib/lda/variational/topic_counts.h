// The running average of tokens by term and topic, which online training decays and adds to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/lda/lda_checkpoint.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/first_topics.h"
#include "lib/lda/lent_tokens.h"
#include "lib/lda/variational/fitter.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"

namespace latent::lda {

inline void AddScaled(std::span<const float> values, float factor, float* sums) {
  for (size_t i = 0; i < values.size(); ++i) sums[i] += factor * values[i];
}

// A count is its stored value times one common scale, so decaying all of them touches no row.
class TopicCounts {
 public:
  // Spreads each term's total over the topics, and sets them apart: a count differs from an even
  // split by up to `noise` of it.
  TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta, float noise,
              simd::Random random, parallel::ThreadPool& pool);

  // Starts from the counts of `base`, which must stay alive. Those never decay: the average is of
  // the tokens that come on top of them, which have rows of their own, for the corpus's terms.
  // The seeds do not decay either, but the model leaves them out.
  TopicCounts(const formats::TopicModel& base, std::span<const LentTokens> seeds,
              std::span<const double> term_totals, double eta, parallel::ThreadPool& pool);

  // Without a base, and before any update: adds tokens that are made up as they decay, and so act
  // as a prior.
  void SetPrior(std::span<const LentTokens> prior);

  // Before any update: shares out the totals of some terms anew.
  void Reshare(const FirstTopics& first, std::span<const double> term_totals,
               parallel::ThreadPool& pool);

  // The rows of the average. A term's has its own number, if `row_of_term` is empty.
  std::span<float> rows() { return base_ != nullptr ? added_ : rows_; }
  std::span<const uint32_t> row_of_term() const { return row_of_term_; }
  float* Row(size_t term) {
    return &rows()[(base_ != nullptr ? row_of_term_[term] : term) * RowSize(topics_)];
  }
  // A row for every term: the same, or else the base and the seeds.
  std::span<const float> whole_rows() const { return rows_; }
  // The counts that training started from. Empty for a term that had none.
  std::span<const float> BaseOf(size_t term) const;
  TopicView View(const float* alpha) const;
  std::span<const double> totals() const { return totals_; }
  double eta() const { return eta_; }
  void set_eta(double eta);

  void SaveTo(formats::LdaCheckpoint& checkpoint) const;
  void Restore(const formats::LdaCheckpoint& checkpoint);

  // An update makes every count `keep` times itself plus `gain` times the minibatch's tokens.
  struct Blend {
    double keep;  // Above 0.
    double gain;
  };

  // First the caller adds this many times its tokens to each row; the View does not change.
  float RowStep(Blend blend) const { return static_cast<float>(blend.gain / scale_ / blend.keep); }
  // Then the caller reports the sum of those tokens in each topic.
  void FinishUpdate(Blend blend, std::span<const double> tokens, parallel::ThreadPool& pool);

  // Hands the counts over without copying them. The average favours the words of the latest
  // minibatches, so each term's counts are first scaled to its true total. Rows lose their padding.
  simd::AlignedArray<float> IntoCounts(std::span<const double> term_totals,
                                       parallel::ThreadPool& pool) &&;

 private:
  TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta);

  float* WholeRow(size_t term) { return &rows_[term * RowSize(topics_)]; }
  void AddPrior(double times);
  void SumTotals(parallel::ThreadPool& pool);
  void ScaleRowTo(size_t term, double total);
  void ApplyScale(parallel::ThreadPool& pool);
  void RefreshSmoothedTotals();

  uint32_t terms_;
  std::vector<uint32_t> used_terms_;  // Those in the corpus. The other rows stay as they start.
  uint32_t topics_;
  double eta_;
  double scale_ = 1;
  simd::AlignedArray<float> rows_;
  std::vector<double> totals_;                 // The sum of each topic's counts.
  simd::AlignedArray<float> smoothed_totals_;  // The totals, plus eta for every term.
  std::vector<LentTokens> prior_;
  const formats::TopicModel* base_ = nullptr;
  simd::AlignedArray<float> added_;
  std::vector<uint32_t> row_of_term_;
  std::vector<double> base_totals_;  // With the seeds.
};

}  // namespace latent::lda
