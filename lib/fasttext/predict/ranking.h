// What a caller asks for, and fastText's way of keeping the best k labels.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace latent::fasttext {

// fastText ranks by the logarithm of a probability plus this offset. So tiny probabilities tie, and
// it reports 1e-5 more than it computed.
inline constexpr double kProbOffset = 1e-5;
inline float LogProbOf(float probability) {
  return static_cast<float>(std::log(probability + kProbOffset));
}

struct Prediction {
  uint32_t label;
  float log_prob;         // With the offset.
  float error_bound = 0;  // How far the log_prob of fastText may be from this one.
  // Where the log_prob is fastText's own, what brings its probability close to the exact one.
  float correction = 0;

  float probability() const { return std::exp(log_prob) + correction; }

  // Whether fastText's probability may lie across `threshold` from this one, or within `slack`.
  bool IsCloseTo(double threshold, double slack = 0) const {
    const double doubt = probability() * std::expm1(error_bound) + 2 * std::abs(correction);
    return std::abs(probability() - threshold) <= doubt + slack;
  }
};

// With the six digits that fastText prints.
void AppendProbability(std::string& text, const Prediction& prediction);
double PrintedProbability(const Prediction& prediction);

struct Query {
  size_t k = 1;         // At least 1; SIZE_MAX for all.
  float threshold = 0;  // Labels less probable than this are left out.
  bool needs_probabilities = true;
  std::vector<bool> labels;  // If not empty, those to rank. They keep their probabilities.
  // For a caller who decides by the probabilities: a true answer has the text scored exactly.
  std::function<bool(std::span<const Prediction>)> is_close_call;

  // Throws std::invalid_argument for a `k` of 0 or a threshold that is NaN.
  void Check() const;
  bool Ranks(size_t label) const { return labels.empty() || labels[label]; }
};

// Ties are routine, and their order is that of libstdc++'s heap given these very operations.
class TopK {
 public:
  // Uses `predictions` as its storage.
  TopK(size_t k, std::vector<Prediction>& predictions) : k_(k), predictions_(predictions) {
    predictions.clear();
  }

  bool full() const { return predictions_.size() == k_; }
  const Prediction& worst() const { return predictions_.front(); }
  bool Rejects(float log_prob) const { return full() && log_prob < worst().log_prob; }

  void Add(const Prediction& prediction);

  // Leaves the storage sorted, best first.
  void Finish();

 private:
  size_t k_;
  std::vector<Prediction>& predictions_;
};

// A longer ranking always includes a close call.
inline constexpr size_t kMaxConfirmable = 256;

// `predictions` are sorted, and hold every label that could be among the best k and reach
// `min_log_prob`. Cuts them to k, and returns whether fastText is sure to give the same ones, in
// the same order.
bool Confirm(std::vector<Prediction>& predictions, const Query& query, float min_log_prob);

}  // namespace latent::fasttext
