#include "lib/lda/variational/kernels.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "lib/simd/random.h"
#include "tests/support/targets.h"

namespace latent::lda {
namespace {

using Doubles = std::vector<double>;

// A random model, and a document that has each of its words.
struct Problem {
  Problem(size_t topics, size_t words)
      : rows(words * RowSize(topics)),
        totals(RowSize(topics)),
        alpha(RowSize(topics)),
        document(RowSize(topics)),
        scratch(ScratchSize(topics, words)),
        model{topics, 0.5F, 0.02F, totals.data()} {
    constexpr std::array kWeights = {1.0F, 3.0F, 0.25F, 1.0F, 20.0F};
    simd::Random random(topics * 100 + words);
    std::fill(totals.begin(), totals.end(), 1.0F);
    for (size_t k = 0; k < topics; ++k) {
      totals[k] = 500 + 500 * random.Uniform();
      alpha[k] = 0.05F + random.Uniform() / 4;
    }
    for (size_t i = 0; i < words; ++i) {
      float* row = &rows[i * RowSize(topics)];
      std::generate_n(row, topics,
                      [&] { return random.Below(3) == 0 ? 50 * random.Uniform() : 0; });
      entries.push_back({.word = row, .weight = kWeights[i % kWeights.size()]});
    }
  }

  int Fit(FitLimits limits) {
    return FitDocument(model, alpha.data(), limits, entries, document.data(), scratch.data());
  }

  double Probability(const DocTermEntry& entry, size_t k) const {
    return (double{model.scale} * entry.word[k] + model.eta) / totals[k];
  }

  // The scalar reference: one sweep, which returns the tokens in each topic.
  Doubles Sweep(std::vector<DocTermEntry>& state, const Doubles& gamma) const {
    Doubles tokens(model.topics);
    for (DocTermEntry& entry : state) {
      const double token = std::min(entry.weight, 1.0F);
      Doubles responsibilities(model.topics);
      for (size_t k = 0; k < responsibilities.size(); ++k) {
        const double b = Probability(entry, k);
        responsibilities[k] = gamma[k] * b / (entry.normaliser * token + token * b);
      }
      const double sum = std::accumulate(responsibilities.begin(), responsibilities.end(), 0.0);
      for (size_t k = 0; k < responsibilities.size(); ++k)
        tokens[k] += entry.weight * responsibilities[k] / sum;
      entry.normaliser *= sum;
    }
    return tokens;
  }

  Doubles Gamma() const { return {document.data(), document.data() + model.topics}; }

  simd::AlignedArray<float> rows, totals, alpha, document, scratch;
  TopicScale model;
  std::vector<DocTermEntry> entries;
};

template <class Check>
void ForEachProblem(const Check& check) {
  test::ForEachTarget([&] {
    for (const size_t topics : {1, 2, 7, 16, 17, 101}) {
      for (const size_t words : {1, 3, 4, 19}) {
        SCOPED_TRACE(testing::Message() << topics << " topics, " << words << " words");
        Problem problem(topics, words);
        check(problem);
      }
    }
  });
}

void ExpectClose(const float* actual, const Doubles& expected, double tolerance = 1e-4) {
  for (size_t k = 0; k < expected.size(); ++k) {
    EXPECT_NEAR(actual[k], expected[k], tolerance * expected[k]) << "topic " << k;
  }
  for (size_t k = expected.size(); k < RowSize(expected.size()); ++k) EXPECT_EQ(actual[k], 0);
}

// The reference has no momentum and divides in every sweep, so only its first and last are alike.
TEST(LdaKernelsTest, FitDocumentStartsAndEndsAsTheScalarReferenceDoes) {
  ForEachProblem([](Problem& problem) {
    std::vector<DocTermEntry> state = problem.entries;
    Doubles tokens(problem.model.topics);
    for (DocTermEntry& entry : state) {
      entry.normaliser = 1024;
      for (double& count : tokens) count += entry.weight / tokens.size();
    }
    const auto with_prior = [&](Doubles counts) {
      for (size_t k = 0; k < counts.size(); ++k) counts[k] += problem.alpha[k];
      return counts;
    };
    for (const int sweeps : {1, 600}) {
      const double tolerance = sweeps == 1 ? 1e-3 : 2e-2;
      for (int sweep = 0; sweep < sweeps; ++sweep)
        tokens = problem.Sweep(state, with_prior(tokens));
      EXPECT_EQ(problem.Fit({.sweeps = sweeps, .threshold = 0}), sweeps);
      ExpectClose(problem.document.data(), with_prior(tokens), tolerance);
      for (size_t i = 0; i < state.size(); ++i) {
        EXPECT_NEAR(problem.entries[i].normaliser / state[i].normaliser, 1, tolerance);
      }
    }
  });
}

TEST(LdaKernelsTest, UpdateWordMatchesTheScalarReference) {
  ForEachProblem([](Problem& problem) {
    problem.Fit({.sweeps = 2, .threshold = 0});
    float* word = problem.rows.data();
    for (DocTermEntry& entry : problem.entries) entry.word = word;
    std::vector<DocTermEntry> state = problem.entries;
    Doubles expected_tokens = problem.Sweep(state, problem.Gamma());
    Doubles expected_word(expected_tokens.size());
    simd::AlignedArray<float> tokens(RowSize(problem.model.topics));
    for (size_t k = 0; k < expected_word.size(); ++k) {
      expected_word[k] = word[k] + 3 * expected_tokens[k];
      expected_tokens[k] += tokens[k] = 0.5;
    }

    UpdateWord(problem.model, problem.entries, 3, word, tokens.data(), problem.scratch.data());
    ExpectClose(word, expected_word);
    ExpectClose(tokens.data(), expected_tokens);
  });
}

TEST(LdaKernelsTest, WeighPairMatchesTheScalarReference) {
  ForEachProblem([](Problem& problem) {
    problem.Fit({.sweeps = 3, .threshold = 0});
    const size_t topics = problem.model.topics;
    const DocTermEntry& first = problem.entries.front();
    const DocTermEntry& second = problem.entries.back();
    const auto left_out = [&](const DocTermEntry& entry, size_t k) {
      const double b = problem.Probability(entry, k);
      const double own = problem.document[k] * b / (entry.normaliser + b);
      return (std::max(problem.model.scale * entry.word[k] - own, 0.0) + problem.model.eta) /
             problem.totals[k];
    };
    double copied = 0;
    Doubles fresh(topics);
    for (size_t j = 0; j < topics; ++j) {
      copied += 0.5 * problem.alpha[j] * left_out(first, j) * left_out(second, j);
      for (size_t k = 0; k < topics; ++k) {
        const double chance =
            problem.alpha[j] * left_out(first, j) * problem.alpha[k] * left_out(second, k);
        fresh[j] += chance / 2;
        fresh[k] += chance / 2;
      }
    }
    const double likelihood = std::accumulate(fresh.begin(), fresh.end(), copied);
    for (double& chance : fresh) chance /= likelihood;
    std::ranges::fill(problem.scratch, 0.0F);
    EXPECT_NEAR(
        WeighPair(problem.model, problem.alpha.data(), 0.5F, first, second, problem.scratch.data()),
        copied / likelihood, 1e-4);
    ExpectClose(problem.scratch.data(), fresh, 1e-3);
  });
}

// Checks the closed form against the paper's equation, in which a token's responsibility is taken
// out.
TEST(LdaKernelsTest, ConvergesToTheCollapsedFixedPoint) {
  Problem problem(7, 11);
  EXPECT_LT(problem.Fit({.sweeps = 100, .threshold = 5e-4F}), 100);
  const Doubles gamma = problem.Gamma();
  for (const DocTermEntry& entry : problem.entries) {
    std::vector<DocTermEntry> alone = {entry};
    const Doubles tokens = problem.Sweep(alone, gamma);
    Doubles paper(gamma.size());
    for (size_t k = 0; k < gamma.size(); ++k) {
      const double own = tokens[k] / std::max(entry.weight, 1.0F);
      paper[k] = problem.Probability(entry, k) * (gamma[k] - own);
    }
    const double sum = std::accumulate(paper.begin(), paper.end(), 0.0);
    for (size_t k = 0; k < gamma.size(); ++k) {
      EXPECT_NEAR(tokens[k] / entry.weight, paper[k] / sum, 1e-3);
    }
  }
}

}  // namespace
}  // namespace latent::lda
