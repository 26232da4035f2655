// The stepped sigmoid that fastText trains with, and that ova and ns models predict with.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace latent::fasttext {

// Step 0 is everything below -8 and the last is everything above 8. The rest are 1/32 wide.
class SigmoidTable {
 public:
  static constexpr size_t kSteps = 515;

  SigmoidTable() {
    for (size_t step = 1; step + 1 < kSteps; ++step) {
      values_[step] = static_cast<float>(1.0 / (1.0 + std::exp(-LowerEdge(step))));
    }
    values_.back() = 1;
  }

  template <class Real>
  static size_t Step(Real score) {
    if (!(score >= -kReach)) return 0;
    if (score > kReach) return kSteps - 1;
    return 1 + static_cast<int>((score + kReach) * kStepsPerUnit);
  }

  static float LowerEdge(size_t step) {
    if (step == 0) return -INFINITY;
    return std::fmin(static_cast<float>(step - 1) / kStepsPerUnit - kReach, kReach);
  }

  const std::array<float, kSteps>& values() const { return values_; }
  template <class Real>
  float operator()(Real score) const {
    return values_[Step(score)];
  }

  // The first step whose value reaches `probability`, or kSteps.
  size_t FirstStepFrom(float probability) const {
    return std::ranges::lower_bound(values_, probability) - values_.begin();
  }

 private:
  static constexpr float kReach = 8;
  static constexpr float kStepsPerUnit = 32;

  std::array<float, kSteps> values_{};
};

}  // namespace latent::fasttext
