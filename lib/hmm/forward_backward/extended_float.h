// Probabilities that never underflow.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace latent::hmm {

// A number that is not negative, with a double's precision and an exponent of any size. It rounds
// as a double does, so a calculation gives the same digits in either, while doubles stay in range.
class ExtendedFloat {
 public:
  ExtendedFloat() = default;
  ExtendedFloat(double value) : ExtendedFloat(value, 0) {}  // NOLINT(google-explicit-constructor)

  // Exact for a whole exponent.
  static ExtendedFloat PowerOfTwo(double exponent) {
    const double scale = std::round(exponent / 512);
    return {std::exp2(exponent - 512 * scale), static_cast<int64_t>(scale)};
  }

  // The conversion may underflow or overflow.
  explicit operator double() const {
    double value = fraction_;
    for (int64_t i = scale_; i < 0 && value != 0; ++i) value *= 1 / kUnit;
    for (int64_t i = scale_; i > 0 && std::isfinite(value); --i) value *= kUnit;
    return value;
  }

  double Log() const { return std::log(fraction_) + scale_ * (512 * std::numbers::ln2); }

  // The power of two next below the value, or 1 for zero. Dividing by that is exact.
  ExtendedFloat Magnitude() const {
    return fraction_ == 0 ? 1 : ExtendedFloat(std::ldexp(1.0, std::ilogb(fraction_)), scale_);
  }

  friend ExtendedFloat operator*(ExtendedFloat a, ExtendedFloat b) {
    return {a.fraction_ * b.fraction_, a.scale_ + b.scale_};
  }
  friend ExtendedFloat operator/(ExtendedFloat a, ExtendedFloat b) {
    return {a.fraction_ / b.fraction_, a.scale_ - b.scale_};
  }
  friend ExtendedFloat operator+(ExtendedFloat a, ExtendedFloat b) {
    if (a.scale_ == b.scale_) return {a.fraction_ + b.fraction_, a.scale_};
    if (a.scale_ < b.scale_) std::swap(a, b);
    return a.scale_ - b.scale_ > 1
               ? a
               : ExtendedFloat(a.fraction_ + b.fraction_ * (1 / kUnit), a.scale_);
  }
  ExtendedFloat& operator+=(ExtendedFloat other) { return *this = *this + other; }
  bool operator==(const ExtendedFloat&) const = default;

 private:
  static constexpr double kUnit = 0x1p512;
  static constexpr int64_t kScaleOfZero = INT64_MIN / 4;

  ExtendedFloat(double fraction, int64_t scale) : fraction_(fraction), scale_(scale) {
    if (fraction_ == 0) {
      scale_ = kScaleOfZero;
      return;
    }
    for (; fraction_ < 0x1p-256; --scale_) fraction_ *= kUnit;
    for (; fraction_ >= 0x1p256; ++scale_) fraction_ *= 1 / kUnit;
  }

  // The value is fraction_ * kUnit^scale_, and the fraction is 0, or from 2^-256 up to 2^256.
  double fraction_ = 0;
  int64_t scale_ = kScaleOfZero;
};

using Weights = std::vector<ExtendedFloat>;  // One for each state.

inline ExtendedFloat Sum(const Weights& weights) {
  ExtendedFloat sum;
  for (const ExtendedFloat weight : weights) sum += weight;
  return sum;
}

}  // namespace latent::hmm
