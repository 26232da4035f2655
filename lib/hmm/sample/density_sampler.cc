#include "lib/hmm/sample/density_sampler.h"

#include <cmath>
#include <cstdint>
#include <random>

namespace latent::hmm {
namespace {

// What the standard library's distributions ask of a generator.
struct Bits {
  using result_type = uint64_t;

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  uint64_t operator()() { return random.Next(); }

  simd::Random random;
};

}  // namespace

void DrawFrame(const DensityTables& tables, State state, simd::Random random,
               std::vector<double>& values) {
  const formats::Density& density = tables.parameters;
  const double* const means = &density.means[state * tables.columns];
  Bits bits{random};
  std::normal_distribution<double> normal;
  values.insert(values.end(), means, means + tables.columns);
  double* const frame = &values[values.size() - tables.columns];
  for (size_t column = 0; column < tables.columns; ++column) {
    const double mean = means[column];
    if (density.type == DensityTables::Type::kBernoulli) {
      frame[column] = bits.random.Real() < mean ? 1 : 0;
    } else if (density.type == DensityTables::Type::kPoisson) {
      frame[column] = mean > 0 ? std::poisson_distribution<int64_t>(mean)(bits) : 0;
    } else if (const double variate = normal(bits); density.is_full) {
      for (size_t i = column; i < tables.columns; ++i)
        frame[i] += tables.whole->factors[state].Lower(i, column) * variate;
    } else {
      frame[column] += std::sqrt(density.Variance(state, column)) * variate;
    }
  }
}

}  // namespace latent::hmm
