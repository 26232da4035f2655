// Forward-backward over one stretch of a sequence, given what lies before it and after it.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/lattice.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/forward_backward/propagator.h"
#include "lib/hmm/forward_backward/sufficient_stats.h"

namespace latent::hmm {

// What smoothing finds out: counts if it is given any to add to, every probability if it
// is given room for them, and otherwise states.
struct Posteriors {
  std::optional<SufficientStats> counts;
  std::vector<double> probabilities;  // Frames by states.
  std::vector<State> states;       // The most probable at each frame; the lowest, if several are.
  std::vector<float> confidences;  // Their probabilities.
};

struct Stretch {
  Frames frames;
  size_t place;  // Of its first frame in the posteriors.
  bool begins;   // Whether it begins its sequence.
  bool ends;
};

// Each thread has its own smoother.
class Smoother {
 public:
  explicit Smoother(const ProbTables& tables);

  // The most frames whose rows are kept. A longer stretch is halved, which costs half a sweep.
  static size_t Capacity(const ProbTables& tables);
  static size_t BytesNeeded(const ProbTables& tables);  // The most that one allocates.

  // Propagates `forward` from the start of the stretch to its end, and `backward`, up to a factor,
  // the other way. Returns the sum of their products, which is the probability of the whole
  // sequence. If that is zero, nothing is found.
  ExtendedFloat Smooth(const Stretch& stretch, Weights& forward, Weights& backward,
                       Posteriors& posteriors);

  Propagator& propagator() { return propagator_; }

 private:
  template <class Real>
  struct Lattices {
    explicit Lattices(const ProbTables& tables) : forward(tables), backward(tables) {}

    Lattice<Real> forward;
    Lattice<Real> backward;
  };

  template <class Real>
  void Record(Lattices<Real>& lattices, const Emissions& emissions, const Stretch& stretch,
              Weights& backward, Posteriors& posteriors);

  const ProbTables& tables_;
  size_t capacity_;
  Emitter emitter_;
  Propagator propagator_;
  Lattices<double> fast_;
  Lattices<ExtendedFloat> wide_;
  Weights last_forward_;
};

}  // namespace latent::hmm
