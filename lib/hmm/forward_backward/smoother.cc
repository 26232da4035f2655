#include "lib/hmm/forward_backward/smoother.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/hmm/forward_backward/sum_kernels.h"

namespace latent::hmm {
namespace {

template <class Real>
void PickStates(const ProbTables& chain, const Real* forward, const Real* backward,
                const Stretch& stretch, Posteriors& findings) {
  for (size_t t = 0; t < stretch.symbols.size(); ++t) {
    State best = 0;
    double highest = 0;
    for (State state = 0; state < chain.states; ++state) {
      const size_t cell = t * chain.stride + state;
      const auto posterior = static_cast<double>(forward[cell] * backward[cell]);
      best = posterior > highest ? state : best;
      highest = std::max(highest, posterior);
    }
    findings.states[stretch.place + t] = best;
    findings.confidences[stretch.place + t] = static_cast<float>(highest);
  }
}

template <class Real>
void Count(const ProbTables& chain, Lattice<Real>& forward, const Real* backward,
           const Stretch& stretch, Counts& counts) {
  for (State state = 0; stretch.begins && state < chain.states; ++state) {
    counts.starts[state] += static_cast<double>(forward.Row(0)[state] * backward[state]);
  }
  for (const Symbol symbol : stretch.symbols) counts.is_seen[symbol] = 1;
  AddCounts(chain, CountTask<Real>{.symbols = stretch.symbols,
                                   .moves = stretch.symbols.size() - (stretch.ends ? 1 : 0),
                                   .forward = forward.Row(0),
                                   .backward = backward,
                                   .scales = forward.scales(),
                                   .transitions = counts.transitions.data(),
                                   .emissions = counts.emissions.data()});
}

}  // namespace

Smoother::Smoother(const ProbTables& chain)
    : chain_(chain), capacity_(Capacity(chain)), carrier_(chain), fast_(chain), wide_(chain) {}

size_t Smoother::Capacity(const ProbTables& chain) {
  return std::clamp<size_t>((1 << 18) / chain.stride, 4, 1 << 15);
}

size_t Smoother::BytesNeeded(const ProbTables& chain) {
  constexpr size_t kMaxHalvings = 12;
  // AlignedArray::Reserve adds a quarter.
  const size_t cells = (Capacity(chain) + 2) * (chain.stride + 1) * 5 / 4;
  return 2 * cells * (sizeof(double) + sizeof(ExtendedFloat)) + Propagator::BytesNeeded(chain) +
         kMaxHalvings * chain.states * sizeof(ExtendedFloat);
}

ExtendedFloat Smoother::Smooth(const Stretch& stretch, Weights& forward, Weights& backward,
                               Posteriors& findings) {
  const std::span<const Symbol> symbols = stretch.symbols;
  if (symbols.empty()) return 1;
  if (symbols.size() > capacity_) {
    const size_t half = symbols.size() / 2;
    const Stretch first{symbols.first(half), stretch.place, stretch.begins, false};
    const Stretch second{symbols.subspan(half), stretch.place + half, false, stretch.ends};
    Weights later = forward;
    carrier_.Carry(Direction::kForward, first.symbols, later);
    const ExtendedFloat probability = Smooth(second, later, backward, findings);
    if (probability != 0) Smooth(first, forward, backward, findings);
    forward = std::move(later);
    return probability;
  }

  const RangeWatch range;
  ExtendedFloat probability = Fill(fast_, symbols, forward, backward);
  if (range.WasExceeded()) {
    probability = Fill(wide_, symbols, forward, backward);
    if (probability != 0) Record(wide_, stretch, backward, findings);
  } else if (probability != 0) {
    Record(fast_, stretch, backward, findings);
  }
  forward.swap(last_forward_);
  return probability;
}

// Scales the backward rows so that their products with the forward ones are posteriors.
template <class Real>
ExtendedFloat Smoother::Fill(Lattices<Real>& lattices, std::span<const Symbol> symbols,
                             const Weights& forward, const Weights& backward) {
  const ExtendedFloat factor = lattices.forward.Sweep(Direction::kForward, symbols, forward);
  lattices.forward.Get(symbols.size(), factor, last_forward_);
  const ExtendedFloat probability =
      std::inner_product(backward.begin(), backward.end(), last_forward_.begin(), ExtendedFloat());
  if (probability == 0) return 0;
  lattices.backward.SweepBack(symbols, backward, factor / probability, lattices.forward);
  return probability;
}

template <class Real>
void Smoother::Record(Lattices<Real>& lattices, const Stretch& stretch, Weights& backward,
                      Posteriors& findings) const {
  lattices.backward.Get(0, 1, backward);
  if (findings.counts) {
    Count(chain_, lattices.forward, lattices.backward.Row(0), stretch, *findings.counts);
  } else {
    PickStates(chain_, lattices.forward.Row(0), lattices.backward.Row(0), stretch, findings);
  }
}

}  // namespace latent::hmm
