#include "lib/fasttext/evaluate/calibrate.h"

#include "formats/fasttext/thresholds.h"

namespace latent::fasttext {

std::vector<Calibrated> Calibrate(const Scorecard& card, size_t labels, double precision) {
  std::vector<Calibrated> all;
  all.reserve(labels);
  for (uint32_t label = 0; label < labels; ++label) {
    const std::vector<Scorecard::CurvePoint> curve = card.Curve(label);
    const auto printed = [&](size_t i) { return PrintedProbability({label, curve[i].log_prob}); };
    Calibrated& best =
        all.emplace_back(Calibrated{formats::kMaxScore, {.gold = card.by_label()[label].gold}});
    for (size_t i = 0; i < curve.size(); ++i) {
      const Counts& counts = curve[i].counts;
      if (counts.precision() < precision || counts.hits == best.counts.hits) continue;
      // No threshold can part two scores that are printed alike.
      size_t last = i;
      while (last + 1 < curve.size() && printed(last + 1) == printed(i)) ++last;
      if (curve[last].counts.precision() >= precision) best = {printed(i), curve[last].counts};
      i = last;
    }
  }
  return all;
}

}  // namespace latent::fasttext
