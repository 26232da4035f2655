// The mean share of each topic in a group of documents, and how sure that is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace latent::lda {

// The point below which Student's t has 97.5% of its mass.
double StudentQuantile(uint64_t degrees_of_freedom);

class Prevalence {
 public:
  struct Estimate {
    double share, low, high;  // A 95% interval, cut to the range from 0 to 1.
  };

  // `concentration` is the document's tokens plus the sum of alpha.
  void Add(std::span<const float> theta, double concentration);

  uint64_t documents() const { return documents_; }

  // A lone document shows no spread, so its group takes the variance that the successive
  // differences between the groups around it imply. Call it once they are complete.
  static void LendSpread(std::span<Prevalence* const> groups);

  // The documents are taken for a sample of what the group writes. Their variance is at least the
  // mean of each one's own uncertainty.
  Estimate Of(size_t topic) const;

 private:
  struct Sums {
    double shares = 0;
    double squares = 0;
    double own_variances = 0;
  };

  std::vector<Sums> sums_;
  uint64_t documents_ = 0;
};

}  // namespace latent::lda
