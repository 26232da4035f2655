// A scorecard as text: for people, for programs, and as fastText prints it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lib/fasttext/evaluate/calibrate.h"
#include "lib/fasttext/evaluate/metric.h"
#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/label_names.h"

namespace latent::fasttext {

// A metric that the user asked for, and perhaps the least value that passes.
struct Gate {
  std::string metric;
  Metric::Value measured;
  std::optional<double> floor;

  // A skipped record counts as a failure.
  double GatedValue(const Scorecard& card) const {
    return measured.value * (1.0 * card.examples() / (card.examples() + card.skipped));
  }
  bool Passes(const Scorecard& card) const { return GatedValue(card) >= floor.value_or(0); }
};

struct ScoreReport {
  const Scorecard& card;
  const LabelNames& names;
  int64_t k;  // As the user gave it.
  size_t confusions = 10;
  std::optional<Gate> gate;
  std::vector<Calibrated> calibrated;  // One for each of the names, if any.

  // These list the labels that were gold or predicted, the most often gold first.
  std::string Table() const;
  std::string Json() const;

  // fasttext test, or test-label, with the recall and F1 that fastText 0.9.2 gets wrong.
  std::string AsFastText(bool by_label) const;

  std::string_view NameOf(size_t label) const {
    return label < names.size() ? names.Short(label) : card.unknown_names()[label - names.size()];
  }
};

}  // namespace latent::fasttext
