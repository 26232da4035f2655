// Fits scores that lie any distance apart into the range in which doubles are exact.
//
// In the next few steps no path falls by more than some reach. Across a gap that is wider than the
// reach, the upper paths win every comparison however wide it is. So each such gap can be narrowed
// to just over the reach, and widened again afterwards, without changing a decision.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lib/hmm/scores.h"
#include "lib/hmm/viterbi/score_tables.h"

namespace latent::hmm {

class Narrowing {
 public:
  explicit Narrowing(const ScoreTables& model) : model_(model) {}

  // Sets the first model.states of `row`, and returns for how many steps they will stay exact.
  // That is 0 if they would be too few to repay the work.
  size_t Narrow(const Scores& scores, int64_t worst_step, double* row);

  // Undoes the narrowing, for a row that is at most that many steps later.
  void Widen(const double* row, Scores& scores) const;

 private:
  // States with no wide gap between them.
  struct Cluster {
    double highest;
    WideScore offset;  // From narrow scores to wide ones.
  };

  size_t NarrowGaps(const Scores& scores, int64_t worst_step, double* row);
  bool Fits(const Scores& scores, int64_t reach) const;

  const ScoreTables& model_;
  std::vector<Cluster> clusters_;  // Highest first.
  std::vector<State> ranking_;     // The possible states, highest first.
};

}  // namespace latent::hmm
