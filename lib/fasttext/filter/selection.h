// One model's rules: which top labels a corpus filter keeps, and with which scores.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/label_names.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

// Why a text is not kept.
struct Fault {
  enum class Cause : uint8_t { kNoText, kLabel, kLow, kHigh };

  Cause cause;
  uint32_t score = 0;  // 0 for the top label's, or 1 more than the index of a named label.
};

// Pipelines set their thresholds on the score that fastText prints, which is 1e-5 above the one
// that its own threshold sees, and rounded. So these apply to that printed score.
class Selection {
 public:
  // A label whose own score is wanted, whether or not it is the top one.
  struct Named {
    uint32_t label;
    double least = 0;
    double most = INFINITY;
  };

  // An empty `keep` wants every label. The two bounds are for the top label's score.
  Selection(const LabelNames& names, const std::vector<std::string>& keep, double common_threshold,
            double ceiling = INFINITY, std::vector<Named> named = {});

  // Each label's own threshold, which starts as the common one.
  std::span<double> thresholds() { return thresholds_; }
  std::span<const Named> named() const { return named_; }

  // `query`, changed to give the predictions that Judge and Listed need, and then one for each
  // named label. They have the exact path decide close calls, and point to this object.
  std::vector<Query> Queries(Query query) const;

  // Throws an OptionError if nothing could be kept, or if the probabilities sum to 1 and every top
  // label would reach its threshold, as it does at 0.018 among two labels. The latter error has the
  // remedy `for_own_score`.
  void Check(const Query& query, bool sums_to_one, const std::string& for_own_score) const;

  bool keeps_everything() const;
  // Takes one prediction for each named label.
  std::optional<Fault> Judge(const Prediction& top, std::span<const Prediction> of_named) const;

  // The top prediction, and those after it that reach their thresholds.
  std::vector<Prediction> Listed(std::span<const Prediction> predictions) const;

  // Equal for equal rules.
  std::string Fingerprint() const;

 private:
  bool IsCloseCall(std::span<const Prediction> predictions) const;

  double HighestThreshold() const;  // Among the wanted labels.

  std::vector<bool> wanted_;
  std::vector<double> thresholds_;
  double ceiling_;
  std::vector<Named> named_;
};

}  // namespace latent::fasttext
