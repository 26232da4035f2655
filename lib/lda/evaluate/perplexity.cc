#include "lib/lda/evaluate/perplexity.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "formats/bytes.h"
#include "formats/remedy.h"
#include "lib/lda/gamma.h"
#include "lib/lda/topics.h"
#include "lib/simd/random.h"

namespace latent::lda {
namespace {

using Doubles = std::vector<double>;
using Terms = std::span<const TermWeight>;

constexpr int kSteps = 50;

double Sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// A value for each term of a document and each topic.
class TermRows {
 public:
  template <class Value>
  TermRows(Terms terms, size_t topics, const Value& value) : topics_(topics) {
    values_.reserve(terms.size() * topics);
    for (const TermWeight& entry : terms) {
      for (size_t k = 0; k < topics; ++k) values_.push_back(value(entry.term, k));
    }
  }

  std::span<double> operator[](size_t i) { return {&values_[i * topics_], topics_}; }

  double Dot(size_t i, const Doubles& theta) const {
    return std::transform_reduce(theta.begin(), theta.end(), &values_[i * topics_], 0.0);
  }

  // The E-step: sums the responsibilities, which are in proportion to `theta` times a row.
  Doubles Tokens(Terms terms, const Doubles& theta) const {
    Doubles tokens(topics_);
    for (size_t i = 0; i < terms.size(); ++i) {
      if (terms[i].weight == 0) continue;
      const double factor = terms[i].weight / Dot(i, theta);
      for (size_t k = 0; k < topics_; ++k) tokens[k] += factor * values_[i * topics_ + k];
    }
    for (size_t k = 0; k < topics_; ++k) tokens[k] *= theta[k];
    return tokens;
  }

 private:
  size_t topics_;
  Doubles values_;
};

// A log-likelihood, or a bound on one, and the tokens that it is for.
struct Score {
  double nats = 0;
  double tokens = 0;

  Score operator+(Score other) const { return {nats + other.nats, tokens + other.tokens}; }
};

// Calls `score(number, terms)` for the documents in parallel, and sums in their order.
template <class Scorer>
Score SumOverDocuments(const Corpus& test, parallel::ThreadPool& pool, const Scorer& score) {
  std::vector<Score> sums(test.blocks());
  pool.For(sums.size(), [&](size_t index, int /*worker*/) {
    Corpus::Block block;
    size_t number = index * Corpus::kBlockDocuments;
    for (const Document& document : test.ReadBlock(index, block)) {
      sums[index] = sums[index] + score(number++, document.terms);
    }
  });
  return std::accumulate(sums.begin(), sums.end(), Score());
}

// A binomial draw. Past 1,024 coins it is all but normal, so a draw of that many is stretched.
float Heads(double coins, simd::Random& random) {
  const int tossed = static_cast<int>(std::clamp(coins, 1.0, 1024.0));
  int heads = 0;
  for (int left = tossed; left > 0; left -= 64) {
    heads += std::popcount(random.Next() >> std::max(64 - left, 0));
  }
  return std::round(coins / 2 + (heads - tossed / 2.0) * std::sqrt(coins / tossed));
}

Score ScoreHiddenTokens(const TermRows& probabilities, size_t topics, Terms terms,
                        simd::Random coins) {
  constexpr double kPriorTokens = 5;
  std::vector<TermWeight> shown(terms.begin(), terms.end());
  for (TermWeight& entry : shown) entry.weight = Heads(entry.weight, coins);
  Doubles theta(topics, 1.0 / topics);
  for (int step = 0; step < kSteps; ++step) {
    theta = probabilities.Tokens(shown, theta);
    const double total = Sum(theta) + kPriorTokens;
    for (double& value : theta) value = (value + kPriorTokens / topics) / total;
  }
  Score score;
  for (size_t i = 0; i < terms.size(); ++i) {
    const double hidden = terms[i].weight - shown[i].weight;
    score = score + Score{hidden * std::log(probabilities.Dot(i, theta)), hidden};
  }
  return score;
}

// Exponentiates logarithms less their largest, so that not all underflow, and returns the largest.
double ExpScaled(std::span<double> logs) {
  const double largest = *std::max_element(logs.begin(), logs.end());
  for (double& value : logs) value = std::exp(value - largest);
  return largest;
}

Doubles ExpectedLogs(const Doubles& dirichlet) {
  Doubles logs = dirichlet;
  const double of_sum = Digamma(Sum(dirichlet));
  for (double& value : logs) value = Digamma(value) - of_sum;
  return logs;
}

// Mean-field updates, with gensim's default limits.
Doubles FitGamma(const TermRows& weights, const Doubles& alpha, Terms terms) {
  constexpr double kThreshold = 0.001;
  Doubles gamma(alpha.size(), 1.0);
  for (int step = 0; step < kSteps; ++step) {
    Doubles theta = ExpectedLogs(gamma);
    ExpScaled(theta);
    const Doubles tokens = weights.Tokens(terms, theta);
    double change = 0;
    for (size_t k = 0; k < gamma.size(); ++k) {
      change += std::abs(alpha[k] + tokens[k] - gamma[k]);
      gamma[k] = alpha[k] + tokens[k];
    }
    if (change < kThreshold * gamma.size()) break;
  }
  return gamma;
}

// `rows` holds the expected logarithms of the terms' probabilities.
double DocumentBound(TermRows rows, const Doubles& alpha, Terms terms) {
  double bound = 0;
  for (size_t i = 0; i < terms.size(); ++i) bound += terms[i].weight * ExpScaled(rows[i]);
  const Doubles gamma = FitGamma(rows, alpha, terms);
  Doubles theta = ExpectedLogs(gamma);
  for (size_t k = 0; k < theta.size(); ++k) {
    bound += (alpha[k] - gamma[k]) * theta[k] + LogGamma(gamma[k]) - LogGamma(alpha[k]);
  }
  const double shift = ExpScaled(theta);
  for (size_t i = 0; i < terms.size(); ++i)
    bound += terms[i].weight * (std::log(rows.Dot(i, theta)) + shift);
  return bound + LogGamma(Sum(alpha)) - LogGamma(Sum(gamma));
}

template <class ExpectedLog>
double TopicsBound(const formats::TopicModel& model, const Doubles& sizes,
                   const ExpectedLog& expected_log, parallel::ThreadPool& pool) {
  const double of_eta = LogGamma(model.eta);
  Doubles by_term(model.terms);
  pool.For(model.terms, [&](size_t term, int /*worker*/) {
    double sum = 0;
    for (size_t k = 0; k < model.topics; ++k) {
      const double count = model.CountsOf(term)[k];
      if (count > 0) sum += LogGamma(count + model.eta) - of_eta - count * expected_log(term, k);
    }
    by_term[term] = sum;
  });
  double bound = Sum(by_term);
  const double eta_sum = model.eta * model.terms;
  for (const double size : sizes) bound += LogGamma(eta_sum) - LogGamma(size + eta_sum);
  return bound;
}

}  // namespace

double CompletionPerplexity(const formats::TopicModel& model, const Corpus& test, Split split,
                            parallel::ThreadPool& pool) {
  constexpr double kUniformFraction = 1e-3;
  Doubles factors = TopicSizes(model);
  for (double& factor : factors)
    factor = (1 - kUniformFraction) / (factor + model.eta * model.terms);
  const auto probability = [&](size_t term, size_t k) {
    return (model.CountsOf(term)[k] + model.eta) * factors[k] + kUniformFraction / model.terms;
  };
  const Score hidden = SumOverDocuments(test, pool, [&](size_t number, Terms terms) {
    const size_t key =
        split == Split::kCorpus ? number : formats::Checksum(formats::AsBytes(terms));
    return ScoreHiddenTokens(TermRows(terms, model.topics, probability), model.topics, terms,
                             simd::Random(0).Fork(key));
  });
  if (hidden.tokens == 0) {
    throw formats::NoData("the test documents have too few of the model's words to score");
  }
  return std::exp(-hidden.nats / hidden.tokens);
}

Bound VariationalBound(const formats::TopicModel& model, const Corpus& test,
                       data::Context& context) {
  parallel::ThreadPool& pool = context.pool();
  const Doubles sizes = TopicSizes(model);
  const Doubles alpha(model.alpha.begin(), model.alpha.end());
  Doubles of_totals = sizes;
  for (double& value : of_totals) value = Digamma(value + model.eta * model.terms);
  const auto expected_log = [&](size_t term, size_t k) {
    return Digamma(model.CountsOf(term)[k] + model.eta) - of_totals[k];
  };
  const Score documents = SumOverDocuments(test, pool, [&](size_t number, Terms terms) {
    context.observer().Advance({"fitting", number, "documents", 1.0 * number / test.documents()});
    return Score{DocumentBound(TermRows(terms, model.topics, expected_log), alpha, terms)};
  });
  return {documents.nats, TopicsBound(model, sizes, expected_log, pool), Sum(test.term_totals())};
}

}  // namespace latent::lda
