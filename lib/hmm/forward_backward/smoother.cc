#include "lib/hmm/forward_backward/smoother.h"

#include <algorithm>
#include <utility>

#include "lib/hmm/forward_backward/sum_kernels.h"

namespace latent::hmm {
namespace {

template <class Real>
void PickStates(const ProbTables& tables, const Real* forward, const Real* backward,
                const Stretch& stretch, Posteriors& posteriors) {
  for (size_t t = 0; t < stretch.frames.size(); ++t) {
    State best = 0;
    double highest = 0;
    for (State state = 0; state < tables.states; ++state) {
      const size_t cell = t * tables.stride + state;
      const auto posterior = static_cast<double>(forward[cell] * backward[cell]);
      best = posterior > highest ? state : best;
      highest = std::max(highest, posterior);
    }
    posteriors.states[stretch.place + t] = best;
    posteriors.confidences[stretch.place + t] = static_cast<float>(highest);
  }
}

template <class Real>
void KeepProbabilities(const ProbTables& tables, const Real* forward, const Real* backward,
                       const Stretch& stretch, Posteriors& posteriors) {
  double* kept = &posteriors.probabilities[stretch.place * tables.states];
  for (size_t t = 0; t < stretch.frames.size(); ++t) {
    for (size_t cell = t * tables.stride; cell < t * tables.stride + tables.states; ++cell)
      *kept++ = static_cast<double>(forward[cell] * backward[cell]);
  }
}

template <class Real>
void Count(const ProbTables& tables, Lattice<Real>& forward, const Real* backward,
           const Emissions& emissions, const Stretch& stretch, SufficientStats& counts) {
  for (State state = 0; stretch.begins && state < tables.states; ++state) {
    counts.starts[state] += static_cast<double>(forward.Row(0)[state] * backward[state]);
  }
  if (!tables.evaluates_frames()) {
    for (const Symbol symbol : emissions.rows) counts.is_seen[symbol] = 1;
  }
  AddCounts(tables, CountTask<Real>{
                        .emissions = emissions,
                        .moves = emissions.size() - (stretch.ends ? 1 : 0),
                        .forward = forward.Row(0),
                        .backward = backward,
                        .scales = forward.scales(),
                        .transitions = counts.transitions.data(),
                        .symbols = tables.evaluates_frames() ? nullptr : counts.emissions.data()});
}

}  // namespace

Smoother::Smoother(const ProbTables& tables)
    : tables_(tables),
      capacity_(Capacity(tables)),
      emitter_(tables),
      propagator_(tables),
      fast_(tables),
      wide_(tables) {}

size_t Smoother::Capacity(const ProbTables& tables) {
  const size_t columns = tables.evaluates_frames() ? tables.density->columns : 1;
  return std::clamp<size_t>((1 << 18) / std::max(tables.stride, columns), 4, 1 << 15);
}

size_t Smoother::BytesNeeded(const ProbTables& tables) {
  constexpr size_t kMaxHalvings = 12;
  // AlignedArray::Reserve adds a quarter.
  const size_t cells = (Capacity(tables) + 2) * (tables.stride + 1) * 5 / 4;
  return 2 * cells * (sizeof(double) + sizeof(ExtendedFloat)) + Propagator::BytesNeeded(tables) +
         Emitter::BytesNeeded(tables, Capacity(tables)) +
         kMaxHalvings * tables.states * sizeof(ExtendedFloat);
}

ExtendedFloat Smoother::Smooth(const Stretch& stretch, Weights& forward, Weights& backward,
                               Posteriors& posteriors) {
  const Frames frames = stretch.frames;
  if (frames.empty()) return 1;
  if (frames.size() > capacity_) {
    const size_t half = frames.size() / 2;
    const Stretch first{frames.first(half), stretch.place, stretch.begins, false};
    const Stretch second{frames.subspan(half), stretch.place + half, false, stretch.ends};
    Weights later = forward;
    propagator_.Propagate(Direction::kForward, first.frames, later);
    const ExtendedFloat probability = Smooth(second, later, backward, posteriors);
    if (probability != 0) Smooth(first, forward, backward, posteriors);
    forward = std::move(later);
    return probability;
  }

  const Emissions emissions = emitter_.Emit(frames, &forward);
  const RangeWatch range;
  const bool needs_range = emissions.extended != nullptr;
  ExtendedFloat probability = needs_range ? 0
                                          : fast_.forward.SweepBoth(emissions, forward, backward,
                                                                    fast_.backward, last_forward_);
  if (needs_range || range.WasExceeded()) {
    probability =
        wide_.forward.SweepBoth(emissions, forward, backward, wide_.backward, last_forward_);
    if (probability != 0) Record(wide_, emissions, stretch, backward, posteriors);
  } else if (probability != 0) {
    Record(fast_, emissions, stretch, backward, posteriors);
  }
  forward.swap(last_forward_);
  return probability;
}

template <class Real>
void Smoother::Record(Lattices<Real>& lattices, const Emissions& emissions, const Stretch& stretch,
                      Weights& backward, Posteriors& posteriors) {
  lattices.backward.Get(0, 1, backward);
  if (posteriors.counts) {
    if (tables_.evaluates_frames()) {
      const auto posterior = [alphas = lattices.forward.Row(0),
                              betas = lattices.backward.Row(0)](size_t cell) {
        return static_cast<double>(alphas[cell] * betas[cell]);
      };
      posteriors.counts->moments.value().Add(*tables_.density, stretch.frames, tables_.stride,
                                             posterior, emitter_.tile());
    }
    Count(tables_, lattices.forward, lattices.backward.Row(0), emissions, stretch,
          *posteriors.counts);
  } else if (!posteriors.probabilities.empty()) {
    KeepProbabilities(tables_, lattices.forward.Row(0), lattices.backward.Row(0), stretch,
                      posteriors);
  } else {
    PickStates(tables_, lattices.forward.Row(0), lattices.backward.Row(0), stretch, posteriors);
  }
}

}  // namespace latent::hmm
