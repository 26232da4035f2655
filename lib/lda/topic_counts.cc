#include "lib/lda/topic_counts.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

namespace latent::lda {
namespace {

constexpr float kNoise = 0.17F;  // The most that a first count differs from an even share.
constexpr double kSmallestScale = 1e-8;

// Counts that have decayed this far become zero, and so never subnormal, which is slow.
constexpr float kNegligibleCount = 1e-20F;

template <class Visit>
void ForEachTerm(size_t terms, parallel::ThreadPool& pool, const Visit& visit) {
  constexpr size_t kTermsPerTask = 1024;
  pool.For((terms + kTermsPerTask - 1) / kTermsPerTask, [&](size_t task, int /*worker*/) {
    const size_t end = std::min(terms, (task + 1) * kTermsPerTask);
    for (size_t term = task * kTermsPerTask; term < end; ++term) visit(term);
  });
}

}  // namespace

TopicCounts::TopicCounts(std::span<const double> term_totals, uint32_t topics, double eta,
                         Random random, parallel::ThreadPool& pool)
    : terms_(term_totals.size()),
      topics_(topics),
      eta_(eta),
      rows_(terms_ * RowSize(topics)),
      totals_(topics),
      smoothed_totals_(RowSize(topics)) {
  ForEachTerm(terms_, pool, [&](size_t term) {
    Random noise = random.Fork(term);
    const auto even_share = static_cast<float>(term_totals[term] / topics);
    std::generate_n(Row(term), topics,
                    [&] { return even_share * (1 + kNoise * (2 * noise.Uniform() - 1)); });
  });
  for (size_t term = 0; term < terms_; ++term) {
    const float* row = Row(term);
    for (size_t k = 0; k < topics; ++k) totals_[k] += row[k];
  }
  std::fill(smoothed_totals_.begin(), smoothed_totals_.end(), 1.0F);
  RefreshSmoothedTotals();
}

TopicScale TopicCounts::scale() const {
  return {topics_, static_cast<float>(scale_), static_cast<float>(eta_), smoothed_totals_.data()};
}

void TopicCounts::FinishUpdate(Blend blend, std::span<const double> tokens,
                               parallel::ThreadPool& pool) {
  for (size_t k = 0; k < topics_; ++k) {
    totals_[k] = blend.keep * totals_[k] + blend.gain * tokens[k];
  }
  RefreshSmoothedTotals();
  scale_ *= blend.keep;
  if (scale_ < kSmallestScale) ApplyScale(pool);
}

formats::TopicModel TopicCounts::IntoModel(std::span<const double> term_totals,
                                           parallel::ThreadPool& pool) && {
  ForEachTerm(terms_, pool, [&](size_t term) { ScaleRowTo(term, term_totals[term]); });
  for (size_t term = 0; term < terms_; ++term) {
    std::memmove(rows_.data() + term * topics_, Row(term), topics_ * sizeof(float));
  }
  const auto rows = std::make_shared<simd::AlignedArray<float>>(std::move(rows_));
  return {.topics = topics_,
          .terms = terms_,
          .eta = eta_,
          .counts = {rows->data(), size_t{terms_} * topics_},
          .storage = rows};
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
  ForEachTerm(terms_, pool, [&](size_t term) {
    std::transform(Row(term), Row(term) + topics_, Row(term), scaled);
  });
  scale_ = 1;
}

void TopicCounts::RefreshSmoothedTotals() {
  for (size_t k = 0; k < topics_; ++k) {
    smoothed_totals_[k] = static_cast<float>(totals_[k] + eta_ * terms_);
  }
}

}  // namespace latent::lda
