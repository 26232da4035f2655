#include "lib/lda/variational/inference.h"

#include <algorithm>
#include <numeric>

#include "lib/lda/topics.h"
#include "lib/parallel/resources.h"

namespace latent::lda {

Inferrer::Inferrer(const formats::TopicModel& model, int workers)
    : totals_(RowSize(model.topics)), alpha_(RowSize(model.topics)), fitters_(workers) {
  const size_t row_size = RowSize(model.topics);
  parallel::RequireMemory(1.0 * model.terms * row_size * sizeof(float), "a copy of the model");
  rows_ = simd::AlignedArray<float>(model.terms * row_size);
  for (size_t term = 0; term < model.terms; ++term) {
    std::copy_n(model.CountsOf(term).data(), model.topics, &rows_[term * row_size]);
  }
  std::fill(totals_.begin(), totals_.end(), 1.0F);
  const std::vector<double> sizes = TopicSizes(model);
  for (size_t k = 0; k < model.topics; ++k) totals_[k] = sizes[k] + model.eta * model.terms;
  std::copy(model.alpha.begin(), model.alpha.end(), alpha_.begin());
  view_ = {{model.topics, 1, static_cast<float>(model.eta), totals_.data()},
           rows_.data(),
           alpha_.data()};
  for (int worker = 0; worker < workers; ++worker) gammas_.emplace_back(row_size);
}

std::span<const float> Inferrer::Shares(std::span<const TermWeight> terms, int worker) {
  return Fit(terms, fitters_[worker], gammas_[worker].data());
}

std::vector<float> Inferrer::SharesOf(std::span<const TermWeight> terms) const {
  Fitter fitter;
  simd::AlignedArray<float> row(RowSize(view_.scale.topics));
  const std::span<const float> shares = Fit(terms, fitter, row.data());
  return {shares.begin(), shares.end()};
}

std::span<const float> Inferrer::Fit(std::span<const TermWeight> terms, Fitter& fitter,
                                     float* row) const {
  constexpr FitLimits kLimits{.sweeps = 50, .threshold = 0.001F};
  const std::span<float> gamma(row, view_.scale.topics);
  fitter.Fit(view_, kLimits, terms, gamma.data());
  const double sum = std::accumulate(gamma.begin(), gamma.end(), 0.0);
  for (float& share : gamma) share = static_cast<float>(share / sum);
  return gamma;
}

void Inferrer::AllShares(std::span<const Bag> bags, int worker, std::vector<float>& shares) {
  shares.clear();
  for (const Bag& bag : bags) {
    const std::span<const float> more = Shares(bag.terms, worker);
    shares.insert(shares.end(), more.begin(), more.end());
  }
}

}  // namespace latent::lda
