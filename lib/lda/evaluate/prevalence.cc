#include "lib/lda/evaluate/prevalence.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace latent::lda {
namespace {

constexpr double kNormalQuantile = 1.959963984540054;

}  // namespace

// Past the table, Fisher's expansion (Abramowitz and Stegun, 26.7.5) is right to four digits.
double StudentQuantile(uint64_t degrees_of_freedom) {
  constexpr std::array kFirst = {12.7062, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691};
  if (degrees_of_freedom <= kFirst.size()) return kFirst.at(degrees_of_freedom - 1);
  constexpr double kSquare = kNormalQuantile * kNormalQuantile;
  constexpr std::array kTerms = {
      (kSquare + 1) / 4, ((5 * kSquare + 16) * kSquare + 3) / 96,
      (((3 * kSquare + 19) * kSquare + 17) * kSquare - 15) / 384,
      ((((79 * kSquare + 776) * kSquare + 1482) * kSquare - 1920) * kSquare - 945) / 92160};
  double factor = 1;
  for (double power = 1; const double term : kTerms) factor += term * (power /= degrees_of_freedom);
  return kNormalQuantile * factor;
}

void Prevalence::Add(std::span<const float> theta, double concentration) {
  sums_.resize(theta.size());
  ++documents_;
  for (size_t k = 0; k < theta.size(); ++k) {
    const double share = theta[k];
    sums_[k].shares += share;
    sums_[k].squares += share * share;
    sums_[k].own_variances += share * (1 - share) / (concentration + 1);
  }
}

void Prevalence::LendSpread(std::span<Prevalence* const> groups) {
  constexpr size_t kReach = 10;
  for (size_t lone = 0; lone < groups.size() && groups.size() > 1; ++lone) {
    if (groups[lone]->documents_ > 1) continue;
    const size_t first = lone - std::min(lone, kReach);
    const size_t steps = std::min(lone + kReach, groups.size() - 1) - first;
    // Neighbouring differences overlap, so each is worth two thirds of a degree of freedom.
    const double widening = StudentQuantile(std::max<size_t>(2 * steps / 3, 1)) / kNormalQuantile;
    for (size_t k = 0; k < groups[lone]->sums_.size(); ++k) {
      double variance = 0;
      for (size_t i = first; i < first + steps; ++i) {
        const Prevalence& a = *groups[i];
        const Prevalence& b = *groups[i + 1];
        const double step = a.sums_[k].shares / a.documents_ - b.sums_[k].shares / b.documents_;
        variance += step * step / (1.0 / a.documents_ + 1.0 / b.documents_) / steps;
      }
      double& own = groups[lone]->sums_[k].own_variances;
      own = std::max(own, variance * widening * widening);
    }
  }
}

Prevalence::Estimate Prevalence::Of(size_t topic) const {
  const Sums& sums = sums_[topic];
  const auto count = static_cast<double>(documents_);
  const double mean = sums.shares / count;
  const double spread = documents_ > 1 ? (sums.squares - mean * sums.shares) / (count - 1) : 0;
  const double variance = std::max({spread, sums.own_variances / count, 0.0});
  const double quantile = documents_ > 1 ? StudentQuantile(documents_ - 1) : kNormalQuantile;
  const double margin = quantile * std::sqrt(variance / count);
  return {mean, std::max(mean - margin, 0.0), std::min(mean + margin, 1.0)};
}

}  // namespace latent::lda
