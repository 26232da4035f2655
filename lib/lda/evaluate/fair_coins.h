// Tosses fair coins as NumPy's RandomState(seed).binomial(coins, 0.5) does, draw for draw.
#pragma once

#include <cstdint>
#include <random>

namespace latent::lda {

class FairCoins {
 public:
  explicit FairCoins(uint32_t seed) : bits_(seed) {}

  // `coins` is a whole number above 0.
  double Heads(double coins);

 private:
  double Uniform();
  double ByInversion(double coins);
  double ByRejection(double coins);

  std::mt19937 bits_;
};

}  // namespace latent::lda
