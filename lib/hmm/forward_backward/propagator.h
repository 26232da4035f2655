// Runs the forward or backward recursion across any number of frames in little memory.
#pragma once

#include <cstddef>
#include <vector>

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/forward_backward/prob_tables.h"

namespace latent::hmm {

// Works in doubles wherever they stay in range. The result is what ExtendedFloats give, so it
// does not depend on how the frames are divided among the calls. Each thread has its own
// propagator.
class Propagator {
 public:
  explicit Propagator(const ProbTables& tables);

  static size_t BytesNeeded(const ProbTables& tables);  // The most that one allocates.

  void Propagate(Direction direction, Frames frames, Weights& weights);

  // Propagates forward, and appends the probability of each state at each frame, given the frames
  // up to it. Returns how many frames some path can produce, and appends only for those.
  size_t Filter(Frames frames, Weights& weights, std::vector<double>& probabilities);

 private:
  // Then calls visit(the lattice, the emissions).
  template <class Visit>
  void Sweep(Direction direction, Frames run, Weights& weights, const Visit& visit);

  const ProbTables& tables_;
  size_t run_length_;
  Emitter emitter_;
  Lattice<double> fast_;
  Lattice<ExtendedFloat> wide_;
};

}  // namespace latent::hmm
