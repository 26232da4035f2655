#include "lib/fasttext/predict/ranking.h"

#include <algorithm>
#include <stdexcept>

#include "formats/text.h"

namespace latent::fasttext {
namespace {

constexpr auto kIsBetter = [](const Prediction& a, const Prediction& b) {
  return a.log_prob > b.log_prob;
};

}  // namespace

void AppendProbability(std::string& text, const Prediction& prediction) {
  constexpr int kDigits = 6;
  formats::AppendGeneral(text, prediction.probability(), kDigits);
}

double PrintedProbability(const Prediction& prediction) {
  std::string printed;
  AppendProbability(printed, prediction);
  return formats::ParseNumber<double>(printed).value_or(0);
}

void Query::Check() const {
  if (k == 0) throw std::invalid_argument("k must be at least 1");
  if (std::isnan(threshold)) throw std::invalid_argument("the threshold is not a number");
}

void TopK::Add(const Prediction& prediction) {
  predictions_.push_back(prediction);
  std::push_heap(predictions_.begin(), predictions_.end(), kIsBetter);
  if (predictions_.size() > k_) {
    std::pop_heap(predictions_.begin(), predictions_.end(), kIsBetter);
    predictions_.pop_back();
  }
}

void TopK::Finish() { std::sort_heap(predictions_.begin(), predictions_.end(), kIsBetter); }

bool Confirm(std::vector<Prediction>& predictions, const Query& query, float min_log_prob) {
  float rival = min_log_prob;  // The most that any label further down could reach.
  for (size_t i = predictions.size(); i-- > 0;) {
    const Prediction& prediction = predictions[i];
    if (i < query.k && !(prediction.log_prob - prediction.error_bound > rival)) return false;
    rival = std::max(rival, prediction.log_prob + prediction.error_bound);
  }
  if (predictions.size() > query.k) predictions.resize(query.k);
  return true;
}

}  // namespace latent::fasttext
