// Chooses for each label the threshold that reaches a wanted precision.
#pragma once

#include <vector>

#include "lib/fasttext/evaluate/scorecard.h"

namespace latent::fasttext {

struct Calibrated {
  double threshold;  // On the printed score. It is kMaxScore, which none reaches, if no other does.
  Counts counts;     // At that threshold.
};

// The lowest such thresholds, for the first `labels` of a scorecard that has curves.
std::vector<Calibrated> Calibrate(const Scorecard& card, size_t labels, double precision);

}  // namespace latent::fasttext
