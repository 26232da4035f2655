#include "lib/hmm/forward_backward/lattice.h"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "lib/hmm/forward_backward/sum_kernels.h"

namespace latent::hmm {

template <class Real>
ExtendedFloat Lattice<Real>::Sweep(Direction direction, const Emissions& emissions,
                                   const Weights& weights) {
  const SweepTask<Real> task = Start(direction, emissions, weights);
  RunSweep(tables_, task);
  return Unscaling(task, weights);
}

template <class Real>
ExtendedFloat Lattice<Real>::SweepBoth(const Emissions& emissions, const Weights& before,
                                       const Weights& after, Lattice& backward, Weights& last) {
  const SweepTask<Real> onward = Start(Direction::kForward, emissions, before);
  const SweepTask<Real> back = backward.Start(Direction::kBackward, emissions, after);
  RunSweeps(tables_, onward, back);
  const ExtendedFloat factor = Unscaling(onward, before);
  Get(emissions.size(), factor, last);
  const ExtendedFloat probability =
      std::inner_product(after.begin(), after.end(), last.begin(), ExtendedFloat());
  if (probability != 0)
    MatchScales(tables_.stride, onward, back,
                static_cast<Real>(Sum(after).Magnitude() * factor / probability));
  return probability;
}

template <class Real>
void Lattice<Real>::Get(size_t row, ExtendedFloat factor, Weights& weights) const {
  weights.resize(tables_.states);
  std::transform(Row(row), Row(row) + tables_.states, weights.begin(),
                 [&](Real value) { return value * factor; });
}

template <class Real>
SweepTask<Real> Lattice<Real>::Start(Direction direction, const Emissions& emissions,
                                     const Weights& weights) {
  rows_.Reserve((emissions.size() + 2) * tables_.stride);
  scales_.Reserve(emissions.size());
  Real* row = Row(direction == Direction::kForward ? 0 : emissions.size());
  const ExtendedFloat factor = 1 / Sum(weights).Magnitude();
  std::ranges::transform(weights, row,
                         [&](ExtendedFloat weight) { return static_cast<Real>(weight * factor); });
  std::fill(row + tables_.states, row + tables_.stride, Real(0));
  return {direction, emissions, rows_.data(), scales_.data()};
}

template <class Real>
ExtendedFloat Lattice<Real>::Unscaling(const SweepTask<Real>& task, const Weights& weights) const {
  ExtendedFloat scaling = 1;
  if constexpr (std::is_same_v<Real, double>) {
    for (size_t step = 0; step < task.emissions.size(); step += task.kStepsPerScale)
      scaling = scaling * scales_[task.Position(step)];
  }
  return Sum(weights).Magnitude() / scaling * task.emissions.factor;
}

template class Lattice<double>;
template class Lattice<ExtendedFloat>;

}  // namespace latent::hmm
