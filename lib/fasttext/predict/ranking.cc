#include "lib/fasttext/predict/ranking.h"

#include <algorithm>

#include "formats/text.h"
#include "lib/fasttext/predict/margin.h"

namespace latent::fasttext {
namespace {

constexpr auto kIsBetter = [](const Prediction& a, const Prediction& b) { return a.key > b.key; };

}  // namespace

void AppendProbability(std::string& text, const Prediction& guess) {
  constexpr int kDigits = 6;
  formats::AppendGeneral(text, guess.probability(), kDigits);
}

void BestGuesses::Add(const Prediction& guess) {
  guesses_.push_back(guess);
  std::push_heap(guesses_.begin(), guesses_.end(), kIsBetter);
  if (guesses_.size() > k_) {
    std::pop_heap(guesses_.begin(), guesses_.end(), kIsBetter);
    guesses_.pop_back();
  }
}

void BestGuesses::Finish() { std::sort_heap(guesses_.begin(), guesses_.end(), kIsBetter); }

bool Confirm(std::vector<Prediction>& guesses, const Query& query, float lowest_key) {
  float rival = lowest_key;  // The most that any label further down could reach.
  for (size_t i = guesses.size(); i-- > 0;) {
    const Prediction& guess = guesses[i];
    if (i < query.k) {
      if (!(guess.key - guess.doubt > rival)) return false;
      const float error = guess.probability() * guess.doubt * kProbabilityShareOfMargin;
      if (query.needs_probabilities && error > kProbabilityTolerance) return false;
    }
    rival = std::max(rival, guess.key + guess.doubt);
  }
  if (guesses.size() > query.k) guesses.resize(query.k);
  return true;
}

}  // namespace latent::fasttext
