#include "lib/lda/variational/topic_counts.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace latent::lda {
namespace {

constexpr double kMinScale = 1e-8;

// Counts that have decayed this far become zero, and so never subnormal, which is slow.
constexpr float kNegligibleCount = 1e-20F;

constexpr size_t kTermsPerTask = 1024;

}  // namespace

TopicCounts::TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta)
    : terms_(term_totals.size()),
      topics_(topics),
      eta_(eta),
      rows_(terms_ * RowSize(topics)),
      totals_(topics),
      smoothed_totals_(RowSize(topics)),
      base_totals_(topics) {
  std::fill(smoothed_totals_.begin(), smoothed_totals_.end(), 1.0F);
  for (uint32_t term = 0; term < terms_; ++term) {
    if (term_totals[term] > 0) used_terms_.push_back(term);
  }
}

TopicCounts::TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta,
                         float noise, simd::Random random, parallel::ThreadPool& pool)
    : TopicCounts(term_totals, topics, eta) {
  pool.ForRanges(terms_, kTermsPerTask, [&](size_t term) {
    simd::Random own = random.Fork(term);
    const auto even_count = static_cast<float>(term_totals[term] / topics);
    std::generate_n(Row(term), topics,
                    [&] { return even_count * (1 + noise * (2 * own.Uniform() - 1)); });
  });
  SumTotals(pool);
}

TopicCounts::TopicCounts(const formats::TopicModel& base, std::span<const LentTokens> seeds,
                         std::span<const double> term_totals, double eta,
                         parallel::ThreadPool& pool)
    : TopicCounts(term_totals, base.topics, eta) {
  base_ = &base;
  pool.ForRanges(base.terms, kTermsPerTask,
                 [&](size_t term) { std::ranges::copy(base.CountsOf(term), WholeRow(term)); });
  for (const LentTokens& seed : seeds) WholeRow(seed.term)[seed.topic] += seed.tokens;
  SumTotals(pool);
  base_totals_ = totals_;
  added_ = simd::AlignedArray<float>(used_terms_.size() * RowSize(topics_));
  row_of_term_.resize(terms_);
  for (uint32_t row = 0; row < used_terms_.size(); ++row) row_of_term_[used_terms_[row]] = row;
}

void TopicCounts::SetPrior(std::span<const LentTokens> prior) {
  prior_.assign(prior.begin(), prior.end());
  AddPrior(1);
}

void TopicCounts::AddPrior(double times) {
  for (const auto [term, topic, tokens] : prior_) {
    float& stored = Row(term)[topic];
    stored = std::max(static_cast<float>(stored + times * tokens / scale_), 0.0F);
    totals_[topic] += times * tokens;
  }
  RefreshSmoothedTotals();
}

void TopicCounts::Reshare(const FirstTopics& first, std::span<const double> term_totals,
                          parallel::ThreadPool& pool) {
  AddPrior(-1);
  for (size_t i = 0; i < first.terms.size(); ++i) {
    float* row = Row(first.terms[i]);
    std::fill_n(row, topics_, 0.0F);
    AddScaled(first.Row(i), static_cast<float>(term_totals[first.terms[i]]), row);
  }
  SumTotals(pool);
  AddPrior(1);
}

std::span<const float> TopicCounts::BaseOf(size_t term) const {
  return base_ != nullptr && term < base_->terms ? base_->CountsOf(term) : std::span<const float>();
}

// The ranges are fixed, so the sums are the same at any thread count.
void TopicCounts::SumTotals(parallel::ThreadPool& pool) {
  constexpr size_t kRanges = 64;
  std::vector<std::vector<double>> sums(kRanges);
  pool.For(kRanges, [&](size_t range, int /*worker*/) {
    sums[range].resize(topics_);
    for (size_t term = terms_ * range / kRanges; term < terms_ * (range + 1) / kRanges; ++term) {
      const float* row = WholeRow(term);
      for (size_t k = 0; k < topics_; ++k) sums[range][k] += row[k];
    }
  });
  std::ranges::fill(totals_, 0.0);
  for (const std::vector<double>& sum : sums) {
    for (size_t k = 0; k < topics_; ++k) totals_[k] += sum[k];
  }
  RefreshSmoothedTotals();
}

void TopicCounts::set_eta(double eta) {
  eta_ = eta;
  RefreshSmoothedTotals();
}

void TopicCounts::SaveTo(formats::LdaCheckpoint& checkpoint) const {
  checkpoint.head.scale = scale_;
  checkpoint.head.eta = eta_;
  checkpoint.totals = totals_;
  (base_ != nullptr ? checkpoint.added : checkpoint.rows) = base_ != nullptr ? added_ : rows_;
}

void TopicCounts::Restore(const formats::LdaCheckpoint& checkpoint) {
  scale_ = checkpoint.head.scale;
  std::copy(checkpoint.totals.begin(), checkpoint.totals.end(), totals_.begin());
  set_eta(checkpoint.head.eta);
  if (base_ == nullptr || checkpoint.rows.empty()) {
    std::ranges::copy(base_ == nullptr ? checkpoint.rows : checkpoint.added, rows().begin());
    return;
  }
  // In version 1, the rows of an update hold its base too.
  for (const uint32_t term : used_terms_) {
    for (size_t k = 0, i = term * RowSize(topics_); k < topics_; ++k, ++i)
      Row(term)[k] = static_cast<float>(std::max(checkpoint.rows[i] - rows_[i] / scale_, 0.0));
  }
}

TopicView TopicCounts::View(const float* alpha) const {
  const auto scale = static_cast<float>(scale_);
  TopicView view{
      {topics_, scale, static_cast<float>(eta_), smoothed_totals_.data()}, rows_.data(), alpha};
  if (base_ == nullptr) return view;
  view.scale.scale = 1;
  view.added = added_.data();
  view.added_row_of_term = row_of_term_.data();
  view.added_scale = scale;
  return view;
}

void TopicCounts::FinishUpdate(Blend blend, std::span<const double> tokens,
                               parallel::ThreadPool& pool) {
  for (size_t k = 0; k < topics_; ++k) {
    totals_[k] =
        blend.keep * totals_[k] + blend.gain * tokens[k] + (1 - blend.keep) * base_totals_[k];
  }
  scale_ *= blend.keep;
  if (scale_ < kMinScale) ApplyScale(pool);
  AddPrior(1 - blend.keep);
}

simd::AlignedArray<float> TopicCounts::IntoCounts(std::span<const double> term_totals,
                                                  parallel::ThreadPool& pool) && {
  AddPrior(-1);
  pool.ForRanges(terms_, kTermsPerTask, [&](size_t term) {
    const bool is_used = term_totals[term] > 0;
    if (is_used) ScaleRowTo(term, term_totals[term]);
    if (base_ == nullptr) return;
    std::fill_n(WholeRow(term), topics_, 0.0F);
    if (is_used) std::copy_n(Row(term), topics_, WholeRow(term));
    AddScaled(BaseOf(term), 1, WholeRow(term));
  });
  for (size_t term = 0; term < terms_; ++term)
    std::memmove(rows_.data() + term * topics_, WholeRow(term), topics_ * sizeof(float));
  return std::move(rows_);
}

void TopicCounts::ScaleRowTo(size_t term, double total) {
  const std::span<float> row(Row(term), topics_);
  // A term whose counts have all decayed away follows the sizes of the topics.
  if (std::all_of(row.begin(), row.end(), [](float stored) { return stored == 0; })) {
    std::copy_n(smoothed_totals_.data(), topics_, row.begin());
  }
  const double factor = total / std::accumulate(row.begin(), row.end(), 0.0);
  for (float& count : row) count = static_cast<float>(count * factor);
}

void TopicCounts::ApplyScale(parallel::ThreadPool& pool) {
  const auto scaled = [scale = static_cast<float>(scale_)](float stored) {
    const float count = stored * scale;
    return count < kNegligibleCount ? 0 : count;
  };
  pool.ForRanges(used_terms_.size(), kTermsPerTask, [&](size_t i) {
    float* row = Row(used_terms_[i]);
    std::transform(row, row + topics_, row, scaled);
  });
  scale_ = 1;
}

void TopicCounts::RefreshSmoothedTotals() {
  for (size_t k = 0; k < topics_; ++k) {
    smoothed_totals_[k] = static_cast<float>(totals_[k] + eta_ * terms_);
  }
}

}  // namespace latent::lda
