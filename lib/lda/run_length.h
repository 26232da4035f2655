// When training ends. A step is an update of variational Bayes or a sweep of Gibbs sampling.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "formats/format_error.h"
#include "formats/lda/lda_checkpoint.h"
#include "lib/simd/rounding.h"

namespace latent::lda {

// A run that may grow is lengthened by a third whenever its fit still moved in the last quarter, to
// about ten times its plan at most. No clock takes part, so all ranks and reruns decide alike.
class RunLength {
 public:
  struct Fit {
    double perplexity = 0;
    double concentration = 0;  // The sum of alpha, plus one token.
  };

  RunLength(uint64_t planned, bool may_grow, std::function<Fit()> measure)
      : planned_(planned), end_(planned), may_grow_(may_grow), measure_(std::move(measure)) {}

  uint64_t end() const { return end_; }

  // Ends the run after so many steps, unless it ends sooner.
  void EndBy(uint64_t steps) {
    end_ = std::min(end_, steps);
    may_grow_ = false;
  }

  // Call this after every step, before saving a checkpoint.
  void AfterStep(uint64_t steps) {
    if (CanGrow() && steps == planned_ * 3 / 4) earlier_ = measure_();
  }

  // Call this once end() steps are made. Returns whether the end has moved on.
  bool GrowUnlessSettled() {
    if (!CanGrow()) return false;
    const Fit now = measure_();
    const Fit earlier = std::exchange(earlier_, now);
    // A checkpoint may lack the earlier concentration.
    const double drift = earlier.concentration > 0 ? now.concentration / earlier.concentration : 1;
    if (now.perplexity >= 0.95 * earlier.perplexity && std::abs(drift - 1) <= 0.03) return false;
    Grow();
    return true;
  }

  void SaveTo(formats::LdaCheckpoint& checkpoint) const {
    checkpoint.head.earlier_perplexity = earlier_.perplexity;
    checkpoint.earlier_concentration = earlier_.concentration;
  }

  // No checkpoint is written with fewer than `min_steps_left`.
  void Restore(const formats::LdaCheckpoint& checkpoint, uint64_t min_steps_left) {
    while (checkpoint.head.updates > end_ - min_steps_left) {
      if (!CanGrow()) {
        throw formats::FormatError(
            "a checkpoint of a longer run; repeat the command that wrote it, or delete it");
      }
      Grow();
    }
    earlier_ = {checkpoint.head.earlier_perplexity, checkpoint.earlier_concentration};
  }

 private:
  bool CanGrow() const { return may_grow_ && end_ < 8 * planned_; }
  void Grow() { end_ += simd::RoundUp(end_ / 3, 10); }

  uint64_t planned_;
  uint64_t end_;
  bool may_grow_;
  std::function<Fit()> measure_;
  Fit earlier_;  // At three quarters of end_.
};

}  // namespace latent::lda
