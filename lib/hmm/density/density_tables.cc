#include "lib/hmm/density/density_tables.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "formats/remedy.h"

namespace latent::hmm {
namespace {

constexpr size_t kMarginalBytes = 8 << 20;

double LogNormaliser(double deviation) {
  return -std::log(deviation * std::sqrt(2 * std::numbers::pi));
}

size_t BytesOfMarginals(const formats::Density& density) {
  return 2 * density.variances.size() * sizeof(double) + 1024;
}

}  // namespace

DensityTables::DensityTables(formats::Density density, size_t state_count)
    : parameters(std::move(density)), states(state_count), columns(parameters.columns.size()) {
  if (parameters.is_given()) {
    for (const double prior : parameters.priors) constants.push_back(-std::log(prior));
    constants.resize(states);
    return;
  }
  if (parameters.is_full) {
    whole = MarginalsOf(std::vector(columns, true));
    return;
  }
  for (size_t cell = 0; cell < parameters.means.size(); ++cell) {
    const double mean = parameters.means[cell];
    if (parameters.type == Type::kGaussian) {
      constants.push_back(LogNormaliser(std::sqrt(parameters.variances[cell])));
      factors.push_back(std::sqrt(0.5 / parameters.variances[cell]));
    } else {
      constants.push_back(parameters.type == Type::kPoisson ? -mean : std::log1p(-mean));
      factors.push_back(std::log(mean));
    }
  }
}

size_t DensityTables::BytesNeeded(const formats::Density& density) {
  return (3 * density.means.size() + density.variances.size()) * sizeof(double) +
         (density.is_full ? kMarginalBytes + 2 * BytesOfMarginals(density) : 0);
}

std::shared_ptr<const Marginals> DensityTables::MarginalsOf(
    const std::vector<bool>& is_present) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = marginals_.find(is_present); found != marginals_.end())
    return found->second;
  if (marginals_.size() * BytesOfMarginals(parameters) > kMarginalBytes) marginals_.clear();

  Marginals marginals{.order = std::vector<size_t>(columns)};
  std::vector<size_t>& order = marginals.order;
  std::iota(order.begin(), order.end(), 0);
  marginals.present =
      std::stable_partition(order.begin(), order.end(), [&](size_t i) { return is_present[i]; }) -
      order.begin();
  for (size_t state = 0; state < states; ++state) {
    std::vector<double> matrix;
    for (const size_t i : order) {
      for (const size_t j : order)
        matrix.push_back(parameters.variances[(state * columns + i) * columns + j]);
    }
    auto cholesky = formats::Cholesky::Of(matrix, columns);
    if (!cholesky) throw formats::JobError("a state's covariances are too nearly singular");
    double& normaliser = marginals.log_normalisers.emplace_back(0);
    for (size_t i = 0; i < marginals.present; ++i)
      normaliser += LogNormaliser(cholesky->Lower(i, i));
    marginals.factors.push_back(*std::move(cholesky));
  }
  return marginals_[is_present] = std::make_shared<const Marginals>(std::move(marginals));
}

}  // namespace latent::hmm
