// Which records a corpus filter keeps: those whose top label is wanted and sure enough.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/label_names.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

// Pipelines set their thresholds on the score that fastText prints, which is 1e-5 above the one
// that its own threshold sees, and rounded. So these apply to that printed score.
class Selection {
 public:
  // An empty `keep` wants every label.
  Selection(const LabelNames& names, const std::vector<std::string>& keep, double common_threshold);

  // Each label's own threshold, which starts as the common one.
  std::span<double> thresholds() { return thresholds_; }

  // Makes `query` give the predictions that Keeps and Listed need, and the exact path decide close
  // calls.
  void Shape(Query& query) const;

  // Throws an OptionError if nothing could be kept, or if the probabilities sum to 1 and every top
  // label would reach its threshold, as it does at 0.018 among two labels.
  void Check(const Query& query, bool sums_to_one) const;

  bool keeps_every_label() const;
  bool Keeps(std::span<const Prediction> predictions) const;

  // The top prediction, and those after it that reach the common threshold.
  std::span<const Prediction> Listed(std::span<const Prediction> predictions) const;

 private:
  bool IsCloseCall(std::span<const Prediction> predictions) const;

  double HighestThreshold() const;  // Among the wanted labels.

  std::vector<bool> wanted_;
  double common_threshold_;
  std::vector<double> thresholds_;
};

}  // namespace latent::fasttext
