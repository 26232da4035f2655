// How often each count occurs, which is all that the likelihood and the best priors depend on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace latent::lda::gibbs {

class Histogram {
 public:
  void Add(int64_t value, int64_t times = 1);
  void Merge(const Histogram& other);

  // The sum of function(value + prior) - function(prior), over all that were added.
  double SumOfRises(double (*function)(double), double prior) const;

  double total() const { return total_; }
  bool operator==(const Histogram&) const = default;

 private:
  std::vector<int64_t> small_;  // Small values index this array.
  std::map<int64_t, int64_t> large_;
  double total_ = 0;
};

// Those of a sampler's counts that are above zero.
struct CountHistograms {
  explicit CountHistograms(uint32_t topics) : in_documents(topics) {}
  bool operator==(const CountHistograms&) const = default;

  Histogram lengths;
  std::vector<Histogram> in_documents;  // For each topic.
  Histogram in_terms;
};

}  // namespace latent::lda::gibbs
