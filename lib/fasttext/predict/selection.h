// Which records a corpus filter keeps: those whose top label is wanted and sure enough.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/label_names.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

// Pipelines set their thresholds on the score that fastText prints, which is 1e-5 above the one
// that its own threshold sees, and rounded. So these apply to the printed score.
class Selection {
 public:
  // An empty `keep` wants every label. A label that the file at `thresholds_path` lacks, as all do
  // if the path is empty, has the `common_threshold`.
  Selection(const LabelNames& names, const std::vector<std::string>& keep, double common_threshold,
            const std::string& thresholds_path);

  // Makes `query` give the predictions that the two below need, and the exact path decide close
  // calls.
  void Shape(Query& query) const;

  // Throws std::invalid_argument if every top label of a model whose probabilities sum to 1 would
  // reach its threshold, as it does at 0.018 among two labels.
  void RequireEffect(const Query& query) const;

  bool keeps_every_label() const;
  bool Keeps(std::span<const Prediction> predictions) const;

  // The top prediction, and those after it that reach the common threshold.
  std::span<const Prediction> Listed(std::span<const Prediction> predictions) const;

 private:
  void ReadThresholds(const LabelNames& names, const std::string& path);
  bool IsCloseCall(std::span<const Prediction> predictions) const;

  double HighestThreshold() const;  // Among the wanted labels.

  std::vector<bool> wanted_;
  double common_threshold_;
  std::vector<double> thresholds_;
};

}  // namespace latent::fasttext
