// A Density laid out for the kernels that evaluate it.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "formats/hmm/cholesky.h"
#include "formats/hmm/density.h"

namespace latent::hmm {

// The Gaussians with full covariance, with the columns that some frames have put first. The leading
// part of a factor is then that of the marginal, and the rest gives the conditional.
struct Marginals {
  std::vector<size_t> order;
  size_t present = 0;
  std::vector<formats::Cholesky> factors;  // For each state.
  std::vector<double> log_normalisers;
};

// Threads may share the tables.
class DensityTables {
 public:
  using Type = formats::Density::Type;

  DensityTables(formats::Density density, size_t state_count);

  static size_t BytesNeeded(const formats::Density& density);  // The most that one allocates.

  std::shared_ptr<const Marginals> MarginalsOf(const std::vector<bool>& is_present) const;

  formats::Density parameters;
  size_t states;
  size_t columns;

  // A value x in a column adds this to the log-likelihood of a state, from cell [state][column]:
  //   Gaussian    constant - ((x - mean) * factor)^2
  //   Poisson     constant + x * factor - log x!
  //   Bernoulli   x ? factor : constant
  // Given likelihoods have only a constant for each state, and full covariances only `whole`.
  std::vector<double> constants;
  std::vector<double> factors;
  std::shared_ptr<const Marginals> whole;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::vector<bool>, std::shared_ptr<const Marginals>> marginals_;
};

}  // namespace latent::hmm
