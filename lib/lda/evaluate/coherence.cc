#include "lib/lda/evaluate/coherence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/lda/evaluate/windows.h"

namespace latent::lda {
namespace {

// The share of the windows that hold each pair of a topic's terms, or on the diagonal each term.
class PairShares {
 public:
  PairShares(std::span<const uint32_t> terms, const Windows& windows)
      : size_(terms.size()), shares_(size_ * size_) {
    for (size_t i = 0; i < size_; ++i) {
      const WindowSet& set = windows.of_terms.at(terms[i]);
      for (size_t j = 0; j <= i; ++j) {
        const uint64_t shared =
            i == j ? set.size() : set.CountShared(windows.of_terms.at(terms[j]));
        shares_[i * size_ + j] = shares_[j * size_ + i] = 1.0 * shared / windows.count;
      }
    }
  }

  double LogConditional(size_t i, size_t given) const {
    return LogBoth(i, given) - std::log(Of(given, given));
  }

  // For words that are in every window the formula is 0/0, and its limit 1.
  double Npmi(size_t i, size_t j) const {
    return Of(i, j) == 1 ? 1 : (LogConditional(i, j) - std::log(Of(i, i))) / -LogBoth(i, j);
  }

 private:
  static constexpr double kEpsilon = 1e-12;

  double Of(size_t i, size_t j) const { return shares_[i * size_ + j]; }
  double LogBoth(size_t i, size_t j) const { return std::log(Of(i, j) + kEpsilon); }

  size_t size_;
  std::vector<double> shares_;
};

// A word's NPMI with each of the words is a vector. This is its mean cosine with their sum.
double Cv(const PairShares& pairs, size_t words) {
  std::vector<double> sum(words);
  for (size_t i = 0; i < words; ++i) {
    for (size_t j = 0; j < words; ++j) sum[j] += pairs.Npmi(i, j);
  }
  const double sum_squared = std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0);
  double cosines = 0;
  for (size_t i = 0; i < words; ++i) {
    double product = 0;
    double squared = 0;
    for (size_t j = 0; j < words; ++j) {
      const double npmi = pairs.Npmi(i, j);
      product += npmi * sum[j];
      squared += npmi * npmi;
    }
    if (sum_squared > 0) cosines += product / std::sqrt(squared * sum_squared);
  }
  return cosines / words;
}

std::optional<CoherenceScores> Score(std::vector<uint32_t> terms, const Windows& documents,
                                     const Windows& windows) {
  std::erase_if(terms, [&](uint32_t term) { return documents.of_terms.at(term).size() == 0; });
  if (terms.size() < 2) return std::nullopt;
  CoherenceScores scores{.c_v = Cv(PairShares(terms, windows), terms.size())};
  const PairShares pairs(terms, documents);
  const double count = terms.size() * (terms.size() - 1.0) / 2;
  for (size_t i = 0; i < terms.size(); ++i) {
    for (size_t above = 0; above < i; ++above) {
      scores.npmi += pairs.Npmi(i, above) / count;
      scores.umass += pairs.LogConditional(i, above) / count;
    }
  }
  return scores;
}

}  // namespace

Coherence MeasureCoherence(const std::vector<std::vector<uint32_t>>& top_terms,
                           const TermSequences& reference, parallel::ThreadPool& pool) {
  constexpr uint64_t kWindowWidth = 110;
  const Windows documents = WholeDocuments(top_terms, reference);
  const Windows windows = SlidingWindows(top_terms, reference, kWindowWidth);
  Coherence coherence;
  coherence.of_topics.resize(top_terms.size());
  pool.For(top_terms.size(), [&](size_t k, int /*worker*/) {
    coherence.of_topics[k] = Score(top_terms[k], documents, windows);
  });

  CoherenceScores sum;
  double scored = 0;
  for (const std::optional<CoherenceScores>& topic : coherence.of_topics) {
    if (!topic) continue;
    sum = {sum.c_v + topic->c_v, sum.npmi + topic->npmi, sum.umass + topic->umass};
    ++scored;
  }
  if (scored > 0) coherence.mean = {sum.c_v / scored, sum.npmi / scored, sum.umass / scored};
  size_t listed = 0;
  for (const std::vector<uint32_t>& terms : top_terms) listed += terms.size();
  coherence.diversity = 1.0 * documents.of_terms.size() / std::max<size_t>(listed, 1);
  for (const auto& [term, set] : documents.of_terms)
    coherence.missing_words += set.size() == 0 ? 1 : 0;
  return coherence;
}

}  // namespace latent::lda
