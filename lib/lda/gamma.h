// The logarithm of the gamma function, and its derivative.
#pragma once

#include <cmath>

namespace latent::lda {

inline double LogGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);  // std::lgamma writes to a global.
}

// Exact to 1e-9 for x above 0, by the recurrence up to 8, and then the asymptotic series.
inline double Digamma(double x) {
  double shift = 0;
  while (x < 8) shift += 1 / x++;
  const double y = 1 / (x * x);
  return std::log(x) - 0.5 / x - y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y / 240))) -
         shift;
}

}  // namespace latent::lda
