#include "lib/hmm/forward_backward/lattice.h"

#include <algorithm>
#include <type_traits>

#include "lib/hmm/forward_backward/sum_kernels.h"

namespace latent::hmm {

template <class Real>
ExtendedFloat Lattice<Real>::Sweep(Direction direction, const Emissions& emissions,
                                   const Weights& weights) {
  ExtendedFloat factor = Sum(weights).Magnitude();
  Start(direction, emissions.size(), weights, 1 / factor);
  scales_.Reserve(emissions.size());
  const SweepTask<Real> task{direction, emissions, rows_.data(), nullptr, scales_.data()};
  RunSweep(tables_, task);
  if constexpr (std::is_same_v<Real, double>) {
    ExtendedFloat scaling = 1;
    for (size_t step = 0; step < emissions.size(); step += task.kStepsPerScale) {
      scaling = scaling * scales_[task.Position(step)];
    }
    factor = factor / scaling;
  }
  return factor * emissions.factor;
}

template <class Real>
void Lattice<Real>::SweepBack(const Emissions& emissions, const Weights& weights,
                              ExtendedFloat factor, const Lattice& forward) {
  Start(Direction::kBackward, emissions.size(), weights, factor);
  RunSweep(tables_,
           SweepTask<Real>{Direction::kBackward, emissions, rows_.data(), forward.scales()});
}

template <class Real>
void Lattice<Real>::Get(size_t row, ExtendedFloat factor, Weights& weights) const {
  weights.resize(tables_.states);
  std::transform(Row(row), Row(row) + tables_.states, weights.begin(),
                 [&](Real value) { return value * factor; });
}

template <class Real>
void Lattice<Real>::Start(Direction direction, size_t length, const Weights& weights,
                          ExtendedFloat factor) {
  rows_.Reserve((length + 2) * tables_.stride);
  Real* row = Row(direction == Direction::kForward ? 0 : length);
  std::ranges::transform(weights, row,
                         [&](ExtendedFloat weight) { return static_cast<Real>(weight * factor); });
  std::fill(row + tables_.states, row + tables_.stride, Real(0));
}

template class Lattice<double>;
template class Lattice<ExtendedFloat>;

}  // namespace latent::hmm
