#include "lib/lda/evaluate/fair_coins.h"

#include <cmath>

#include "lib/lda/gamma.h"

namespace latent::lda {

double FairCoins::Heads(double coins) {
  constexpr double kMaxToInvert = 60;
  return coins <= kMaxToInvert ? ByInversion(coins) : ByRejection(coins);
}

double FairCoins::Uniform() {
  const double high = bits_() >> 5;
  const double low = bits_() >> 6;
  return (high * 0x1p26 + low) * 0x1p-53;
}

double FairCoins::ByInversion(double coins) {
  double uniform = Uniform();
  double heads = 0;
  for (double chance = std::exp2(-coins); uniform > chance && heads < coins;) {
    uniform -= chance;
    ++heads;
    chance *= (coins - heads + 1) / heads;
  }
  return heads;
}

// Kachitvichyanukul and Schmeiser's BTPE (1988), without its shortcuts. The envelope is a triangle
// that is always accepted, two parallelograms on it, and an exponential tail on each side.
double FairCoins::ByRejection(double coins) {
  const double peak = (coins + 1) / 2;
  const double mode = std::floor(peak);
  const double middle = mode + 0.5;
  const double radius = std::floor(2.195 * std::sqrt(coins / 4) - 2.3) + 0.5;
  const double left = middle - radius;
  const double right = middle + radius;
  const double height = 0.134 + 20.5 / (15.3 + mode);
  const auto rate = [](double slope) { return slope * (1 + slope / 2); };
  const double left_rate = rate((peak - left) / (peak - left / 2));
  const double right_rate = rate((right - peak) / (right / 2));
  const double body_area = radius * (1 + 2 * height);
  const double with_left_tail = body_area + height / left_rate;
  const auto log_chance = [&](double heads) {
    return -LogGamma(heads + 1) - LogGamma(coins - heads + 1);
  };

  while (true) {
    const double u = Uniform() * (with_left_tail + height / right_rate);
    double v = Uniform();
    if (u <= radius) return std::floor(middle - radius * v + u);
    double x = 0;
    if (u <= body_area) {
      x = left + (u - radius) / height;
      v = v * height + 1 - std::abs(middle - x) / radius;
    } else if (u <= with_left_tail) {
      x = left + std::log(v) / left_rate;
      v *= (u - body_area) * left_rate;
    } else {
      x = right - std::log(v) / right_rate;
      v *= (u - with_left_tail) * right_rate;
    }
    const double heads = std::floor(x);
    if (heads >= 0 && heads <= coins && v <= std::exp(log_chance(heads) - log_chance(mode)))
      return heads;
  }
}

}  // namespace latent::lda
