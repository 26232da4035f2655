// A scorecard as text: for people, for programs, and as fastText prints it.
#pragma once

#include <cstdint>
#include <string>

#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/predict/label_names.h"

namespace latent::fasttext {

struct ScoreReport {
  const Scorecard& card;
  const LabelNames& names;
  int64_t k;  // As the user gave it.
  size_t confusions = 10;

  // These list the labels that were gold or predicted, the most often gold first.
  std::string Table() const;
  std::string Json() const;

  // fasttext test, or test-label, with the recall and F1 that fastText 0.9.2 gets wrong.
  std::string AsFastText(bool by_label) const;
};

}  // namespace latent::fasttext
