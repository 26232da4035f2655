#include "lib/lda/gibbs/histogram.h"

namespace latent::lda::gibbs {

void Histogram::Add(int64_t value, int64_t times) {
  constexpr int64_t kMinLarge = 1024;
  total_ += static_cast<double>(value * times);
  if (value >= kMinLarge) {
    large_[value] += times;
    return;
  }
  if (value >= std::ssize(small_)) small_.resize(value + 1);
  small_[value] += times;
}

void Histogram::Merge(const Histogram& other) {
  for (size_t value = 0; value < other.small_.size(); ++value) Add(value, other.small_[value]);
  for (const auto& [value, times] : other.large_) Add(value, times);
}

double Histogram::SumOfRises(double (*function)(double), double prior) const {
  const double at_prior = function(prior);
  double sum = 0;
  const auto add = [&](double value, double times) {
    if (times > 0) sum += times * (function(value + prior) - at_prior);
  };
  for (size_t value = 1; value < small_.size(); ++value) add(value, small_[value]);
  for (const auto& [value, times] : large_) add(value, times);
  return sum;
}

}  // namespace latent::lda::gibbs
