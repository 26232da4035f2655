#include "lib/hmm/forward_backward/propagator.h"

#include <algorithm>
#include <numeric>

namespace latent::hmm {
namespace {

// A stretch is short, so that its rows stay in the cache and little is lost if it is redone.
size_t RunLength(const ProbTables& tables) {
  return std::clamp<size_t>((1 << 14) / tables.stride, 8, 1024);
}

}  // namespace

Propagator::Propagator(const ProbTables& tables)
    : tables_(tables),
      run_length_(RunLength(tables)),
      emitter_(tables),
      fast_(tables),
      wide_(tables) {}

size_t Propagator::BytesNeeded(const ProbTables& tables) {
  return (RunLength(tables) + 4) * (tables.stride + 1) * (sizeof(double) + sizeof(ExtendedFloat)) +
         Emitter::BytesNeeded(tables, RunLength(tables));
}

template <class Visit>
void Propagator::Sweep(Direction direction, Frames run, Weights& weights, const Visit& visit) {
  const bool is_forward = direction == Direction::kForward;
  const size_t end = is_forward ? run.size() : 0;
  const Emissions emissions = emitter_.Emit(run, is_forward ? &weights : nullptr);
  if (emissions.extended == nullptr) {
    const RangeWatch range;
    const ExtendedFloat factor = fast_.Sweep(direction, emissions, weights);
    if (!range.WasExceeded()) {
      fast_.Get(end, factor, weights);
      return visit(fast_, emissions);
    }
  }
  wide_.Get(end, wide_.Sweep(direction, emissions, weights), weights);
  visit(wide_, emissions);
}

void Propagator::Propagate(Direction direction, Frames frames, Weights& weights) {
  const bool is_forward = direction == Direction::kForward;
  while (!frames.empty()) {
    const size_t length = std::min(run_length_, frames.size());
    Sweep(direction, is_forward ? frames.first(length) : frames.last(length), weights,
          [](const auto& /*lattice*/, const Emissions& /*emissions*/) {});
    frames = is_forward ? frames.subspan(length) : frames.first(frames.size() - length);
  }
}

size_t Propagator::Filter(Frames frames, Weights& weights, std::vector<double>& probabilities) {
  size_t possible = 0;
  const auto normalise = [&]<class Real>(const Lattice<Real>& lattice, const Emissions& emissions) {
    std::vector<Real> joint(tables_.states);
    for (size_t frame = 0; frame < emissions.size(); ++frame, ++possible) {
      std::ranges::fill(joint, Real(0));
      emissions.ForEachEmitter<Real>(tables_, frame, [&](size_t, State state, auto emission) {
        joint[state] = lattice.Row(frame)[state] * emission;
      });
      const Real total = std::accumulate(joint.begin(), joint.end(), Real(0));
      if (total == 0) return;
      for (const Real each : joint) probabilities.push_back(static_cast<double>(each / total));
    }
  };
  for (size_t done = 0; done < frames.size() && done == possible; done += run_length_) {
    Sweep(Direction::kForward, frames.subspan(done, std::min(run_length_, frames.size() - done)),
          weights, normalise);
  }
  return possible;
}

}  // namespace latent::hmm
