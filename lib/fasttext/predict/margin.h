// How far a score on the fast path may lie from fastText's, and from the exact one.
//
// A float addition is off by at most u = 2^-24 of its result. So fastText's sum of N rows is off by
// at most u (|S_1| + ... + |S_N|) / (1 - N u), where |S_k| is the Euclidean norm of the exact sum
// of the first k (Higham, Accuracy and Stability of Numerical Algorithms, section 4.2). The fast
// path knows |S_k| at checkpoints, and between them it can grow only by the norms of the rows. An
// error of that size in a hidden vector moves a score by at most its product with the norm of the
// label's row, and the dot product adds at most dim u |row| |hidden|.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "lib/fasttext/encoder.h"

namespace latent::fasttext {

// A probability is promised to be within 2e-5 of exact arithmetic, and printing takes up to 5e-6 of
// that. This is what the fast path's estimated error may take.
inline constexpr float kProbabilityTolerance = 1.5e-5F;
// A close call keeps fastText's digits where they are this near the exact ones.
inline constexpr double kCloseEnough = 4e-6;

inline constexpr double kUnitRoundoff = 0x1p-24;

// Follows one text's sum, term by term.
class RoundingBound {
 public:
  // A term is the sum of `rows` rows, whose norms add up to at most `magnitude`.
  void Add(uint32_t rows, double magnitude) {
    rows_ += rows;
    magnitude_ += magnitude;
    reach_ += magnitude;
    // fastText adds each row to the running sum. The fast path adds it to the term, and that to the
    // terms since the checkpoint.
    roundings_ += rows * (reach_ + magnitude) + reach_;
  }

  // The sum of the terms so far has this norm.
  void Checkpoint(double norm) { reach_ = norm; }

  // The rows have `dim` weights, and the terms `term_dim`, which is less if they are projected.
  HiddenStats Finish(size_t dim, size_t term_dim) const {
    constexpr double kUnderflow = 1e-15;  // The squares of smaller weights vanish from norms.
    constexpr double kRoundingOfNorms = 1.01;
    const auto rows = static_cast<double>(rows_);
    const double growth = kRoundingOfNorms / std::fmax(1 - (rows + dim) * kUnitRoundoff, 0);
    // Both paths decode rows, take a mean and then a dot product.
    const double total = roundings_ + 2 * magnitude_ + 2 * (dim + 3.0) * reach_;
    // The estimate has the sums' roundings fall alike in a component, as they do for repeated rows,
    // but at random among the components, as do those of the dot product.
    // Very few components even out less than the root says. The mean, the dot product and its
    // result round once more each.
    const double evening = 1 / std::sqrt(term_dim) + 2.0 / term_dim;
    const double likely = 8 * magnitude_ * evening + reach_ * (3 + std::sqrt(dim) / 4);
    const double unit = kUnitRoundoff / std::fmax(rows, 1);
    return {.rows = rows_,
            .error_bound = static_cast<float>(unit * total * growth + kUnderflow),
            .own_error = static_cast<float>(unit * likely)};
  }

 private:
  uint64_t rows_ = 0;
  double magnitude_ = 0;
  double reach_ = 0;      // A bound on the norm of the running sum.
  double roundings_ = 0;  // The total of those bounds, over all additions.
};

}  // namespace latent::fasttext
