// How a classifier did on labelled examples.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/string_table.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

// Each measure is NaN where it is undefined.
struct Counts {
  uint64_t gold = 0;
  uint64_t predicted = 0;
  uint64_t hits = 0;
  uint64_t repeated_hits = 0;  // The further times that an example lists a label which is hit.

  double precision() const { return Share(hits, predicted); }
  double recall() const { return Share(hits, gold); }
  double f1() const { return Share(2 * hits, gold + predicted); }

 private:
  static double Share(uint64_t part, uint64_t whole) {
    return whole == 0 ? NAN : static_cast<double>(part) / whole;
  }
};

class Scorecard {
 public:
  struct Confusion {
    uint32_t gold;
    uint32_t predicted;
    uint64_t count;
  };

  struct CurvePoint {
    float score() const { return std::exp(log_prob); }

    float log_prob;  // The lowest that is counted.
    Counts counts;
  };

  // Curve needs every prediction to be remembered.
  Scorecard(size_t labels, bool remembers)
      : by_label_(labels), predictions_(remembers ? labels : 0) {}

  // The number of a gold label that the model lacks. Such numbers follow the model's own.
  uint32_t UnknownLabel(const std::string& name);
  const formats::StringTable& unknown_names() const { return unknown_names_; }

  // `gold` is empty for a negative example. As in fastText, a repeated label counts each time.
  void Add(std::span<const uint32_t> gold, std::span<const Prediction> predictions);

  uint64_t examples() const { return examples_; }
  const Counts& overall() const { return overall_; }
  const std::vector<Counts>& by_label() const { return by_label_; }

  // The mean F1 of the labels that were gold or predicted at least once.
  double MacroF1() const;

  // Where the top label was wrong, with the example's first gold label. The commonest come first.
  std::vector<Confusion> Confusions(size_t max_count) const;

  // The counts, of one label or of all, at each threshold that would make a difference.
  std::vector<CurvePoint> Curve(std::optional<uint32_t> label) const;

  uint64_t unlabelled = 0;      // The examples without any label,
  uint64_t unknown_labels = 0;  // and with none that the model knows.
  uint64_t skipped = 0;         // The records that could not be read, and are no examples.

 private:
  struct ScoredLabel {
    float log_prob;
    bool hit;
  };

  uint64_t examples_ = 0;
  Counts overall_;
  std::vector<Counts> by_label_;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> confusions_;
  formats::StringTable unknown_names_;
  std::vector<std::vector<ScoredLabel>> predictions_;  // Of each label, if they are remembered.
};

}  // namespace latent::fasttext
