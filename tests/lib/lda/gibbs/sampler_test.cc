// What every sampler must do. Those named Cuda need a real card, and are skipped without one.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>
#include <string>

#include "lib/lda/gamma.h"
#include "lib/lda/gibbs/cpu_sampler.h"
#include "lib/lda/gibbs/gpu/gpu_sampler.h"
#include "lib/lda/gibbs/likelihood.h"
#include "tests/lib/lda/gibbs/gpu/emulated_device.h"
#include "tests/lib/lda/gibbs/sampling.h"
#include "tests/lib/lda/planted.h"
#include "tests/support/targets.h"

namespace latent::lda::gibbs {
namespace {

using Table = std::map<std::pair<uint32_t, uint32_t>, int64_t>;  // By row and topic.

struct Counts {
  Counts(std::span<const Token> tokens, std::span<const Topic> topics) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      ++documents[{tokens[i].document, topics[i]}];
      ++terms[{tokens[i].term, topics[i]}];
      ++totals[topics[i]];
    }
  }

  CountHistograms Histograms(uint32_t topics) const {
    CountHistograms all(topics);
    std::map<uint32_t, int64_t> lengths;
    for (const auto& [cell, count] : documents) {
      all.in_documents[cell.second].Add(count);
      lengths[cell.first] += count;
    }
    for (const auto& [document, length] : lengths) all.lengths.Add(length);
    for (const auto& [cell, count] : terms) all.in_terms.Add(count);
    return all;
  }

  // ln p(tokens, topics), from its definition.
  double LogJoint(const Priors& priors, uint32_t vocabulary) const {
    const auto rise = [](double count, double prior) {
      return LogGamma(count + prior) - LogGamma(prior);
    };
    std::map<uint32_t, double> lengths;
    double sum = 0;
    for (const auto& [cell, count] : documents) {
      sum += rise(count, priors.alpha[cell.second]);
      lengths[cell.first] += count;
    }
    const double alpha_sum = std::accumulate(priors.alpha.begin(), priors.alpha.end(), 0.0);
    for (const auto& [document, length] : lengths) sum -= rise(length, alpha_sum);
    for (const auto& [cell, count] : terms) sum += rise(count, priors.eta);
    for (const auto& [topic, count] : totals) sum -= rise(count, priors.eta * vocabulary);
    return sum;
  }

  Table documents;
  Table terms;
  std::map<uint32_t, int64_t> totals;
};

Table LiveTerms(Sampler& sampler) {
  Table table;
  sampler.VisitTerms([&](std::span<const Cell> cells) {
    for (const Cell& cell : cells) table[{cell.row, cell.topic}] += cell.count;
  });
  return table;
}

void ExpectCountsOfTheAssignments(Sampler& sampler) {
  Counts counts(sampler.tokens(), sampler.Topics());
  const std::vector<int64_t> totals = sampler.Totals();
  for (uint32_t k = 0; k < totals.size(); ++k) ASSERT_EQ(totals[k], counts.totals[k]);
  EXPECT_TRUE(LiveTerms(sampler) == counts.terms) << totals.size();
  EXPECT_TRUE(sampler.Histograms() == counts.Histograms(totals.size())) << totals.size();
  for (const int times : {1, 2}) {
    for (int i = 0; i < times; ++i) sampler.AddTermsToSums();
    const simd::AlignedArray<float> sums = sampler.TakeSums();
    EXPECT_EQ(std::accumulate(sums.begin(), sums.end(), 0.0), times * sampler.tokens().size());
    for (const auto& [cell, count] : counts.terms)
      ASSERT_EQ(sums[cell.first * totals.size() + cell.second], times * count);
  }
}

class SamplerTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      if (Is("Cuda")) OpenCudaDevice();
    } catch (const NoGpu& error) {
      GTEST_SKIP() << "needs a GPU: " << error.what();
    }
  }

  static bool Is(std::string_view word) { return GetParam().find(word) != std::string::npos; }
  static bool IsCpu() { return Is("Dense") || Is("Sparse"); }

  static void OnEveryTarget(const std::function<void()>& check) {
    IsCpu() ? test::ForEachTarget(check) : check();
  }

  // A corpus of more than a few tokens is cut into many blocks or warps.
  std::unique_ptr<Sampler> Make(const Corpus& corpus, const CorpusStats& stats, uint32_t topics) {
    std::unique_ptr<Sampler> sampler;
    if (IsCpu()) {
      const CpuPlan plan{.sparse = Is("Sparse"), .parts = stats.tokens < 100 ? 1U : 5U};
      sampler = MakeCpuSampler(corpus, stats, topics, plan, pool_);
    } else {
      const GpuPlan plan{.dense = Is("FewTopics") && topics <= kMaxDenseGpuTopics,
                         .order_by_term = Is("ByTerm"),
                         .split = Is("WholeDocuments") ? GpuSplit::kDocuments : GpuSplit::kTokens,
                         .tokens_per_warp = 150};
      sampler = MakeGpuSampler(
          corpus, stats, topics, plan,
          Is("Cuda") ? OpenCudaDevice() : std::make_unique<EmulatedDevice>(Is("Reversed")), pool_);
    }
    StartAtRandom(*sampler, topics);
    return sampler;
  }

  std::unique_ptr<Sampler> Make(const Corpus& corpus, uint32_t topics) {
    return Make(corpus, StatsOf(corpus), topics);
  }

  // The total variation between how often the sampler visits each state and its posterior. Only the
  // `live` topics have an alpha worth the name, and so a state is a number in base live.size().
  double DistanceFromPosterior(const Corpus& corpus, uint32_t topics,
                               const std::vector<Topic>& live, int sweeps) {
    Priors priors{std::vector<float>(topics, 1e-12F), 0.3};
    for (size_t i = 0; i < live.size(); ++i) priors.alpha[live[i]] = 0.4F * (i + 1);
    const std::unique_ptr<Sampler> sampler = Make(corpus, topics);
    std::map<std::vector<Topic>, double> visits;
    for (int i = 0; i < sweeps; ++i) {
      sampler->Sweep(priors, simd::Random(1).Fork(i));
      visits[TopicsOf(*sampler)] += 1.0 / sweeps;
    }

    std::map<std::vector<Topic>, double> joint;
    double evidence = 0;
    std::vector<Topic> state(sampler->tokens().size());
    for (size_t code = 0; code < std::pow(live.size(), state.size()); ++code) {
      for (size_t i = 0, rest = code; i < state.size(); ++i, rest /= live.size()) {
        state[i] = live[rest % live.size()];
      }
      joint[state] = std::exp(Counts(sampler->tokens(), state).LogJoint(priors, corpus.terms()));
      evidence += joint[state];
    }
    double overlap = 0;
    for (const auto& [each, weight] : joint) overlap += std::min(weight / evidence, visits[each]);
    return 1 - overlap;
  }

 private:
  parallel::ThreadPool pool_{2};
};

TEST_P(SamplerTest, VisitsTheStatesOfSixTokensAsOftenAsThePosteriorSays) {
  const Corpus corpus = CorpusOf(3, {{{0, 2}, {1, 1}, {2, 1}}, {{0, 1}, {2, 1}}});
  OnEveryTarget([&] { EXPECT_LT(DistanceFromPosterior(corpus, 2, {0, 1}, 40'000), 0.025); });
}

// These lie in different lanes, vectors and groups, and two in the same lane of a warp.
TEST_P(SamplerTest, DoesSoTooAmongManyTopics) {
  const Corpus corpus = CorpusOf(2, {{{0, 1}, {1, 1}}, {{0, 1}}});
  OnEveryTarget([&] { EXPECT_LT(DistanceFromPosterior(corpus, 70, {3, 35, 69}, 15'000), 0.03); });
}

TEST_P(SamplerTest, TheLiveCountsAreThoseOfTheAssignments) {
  OnEveryTarget([&] {
    for (const uint32_t topics : {1, 2, 7, 33, 100, 128, 1100}) {
      const Corpus corpus = Skewed(60, topics);
      const std::unique_ptr<Sampler> sampler = Make(corpus, topics);
      const std::vector<Topic> first = TopicsOf(*sampler);
      Sweep(*sampler, {std::vector<float>(topics, 0.1F), 0.01}, 3);
      ASSERT_LT(std::ranges::max(sampler->Topics()), topics);
      ExpectCountsOfTheAssignments(*sampler);
      EXPECT_EQ(TopicsOf(*sampler) == first, topics == 1);
    }
  });
}

TEST_P(SamplerTest, StaysInRangeWithTenThousandTopicsAndTheMostExtremePriors) {
  constexpr uint32_t kMany = 10'000;
  const Corpus corpus = Skewed(4, 3);
  for (const double alpha : {kMinPrior, kMaxPrior}) {
    for (const double eta : {kMinPrior, kMaxPrior}) {
      const std::unique_ptr<Sampler> sampler = Make(corpus, kMany);
      Sweep(*sampler, {std::vector<float>(kMany, alpha), eta}, 2);
      ASSERT_LT(std::ranges::max(sampler->Topics()), kMany);
      ExpectCountsOfTheAssignments(*sampler);
    }
  }
}

TEST_P(SamplerTest, CountsPastSixteenBits) {
  const Corpus corpus = CorpusOf(2, {{{0, 70'000}}, {{0, 3}, {1, 2}}});
  for (const uint32_t topics : {1, 9}) {
    const std::unique_ptr<Sampler> sampler = Make(corpus, topics);
    Sweep(*sampler, {std::vector<float>(topics, 0.1F), 0.1}, 1);
    ExpectCountsOfTheAssignments(*sampler);
  }
}

// One start in several ends in a local optimum, so this takes the likeliest of a few.
TEST_P(SamplerTest, RecoversPlantedTopics) {
  const Corpus corpus = Planted(100);
  const Priors priors{std::vector<float>(kTopics, 0.3F), 0.1};
  std::map<double, Table> by_likelihood;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const std::unique_ptr<Sampler> sampler = Make(corpus, kTopics);
    Sweep(*sampler, priors, 40, seed);
    const Counts counts(sampler->tokens(), sampler->Topics());
    by_likelihood[counts.LogJoint(priors, corpus.terms())] = counts.terms;
  }
  std::vector<float> counts(size_t{corpus.terms()} * kTopics);
  for (const auto& [cell, count] : by_likelihood.rbegin()->second) {
    counts[cell.first * kTopics + cell.second] = count;
  }
  const formats::TopicModel model{
      .topics = kTopics, .terms = corpus.terms(), .eta = 0.1, .counts = counts};
  EXPECT_EQ(Recovered(model), kTopics);
  ExpectEveryTokenCounted(model, corpus);
}

TEST_P(SamplerTest, TokensFromElsewhereAreCountedAndSteerTheDraws) {
  const Corpus corpus = CorpusOf(2, {{{0, 3}}, {{1, 3}}});
  CorpusStats stats = StatsOf(corpus);
  stats.AddOtherTokens(std::vector<double>{1e6, 1e6});
  const std::unique_ptr<Sampler> sampler = Make(corpus, stats, 2);
  sampler->AddToTerms(std::vector<Cell>{{0, 0, 1'000'000}, {1, 0, 1'000'000}});
  sampler->AddToTerms(std::vector<Cell>{{0, 0, -1'000'000}, {0, 1, 1'000'000}});
  Sweep(*sampler, {{0.1F, 0.1F}, 0.01}, 2);
  EXPECT_EQ(LiveTerms(*sampler), (Table{{{0, 1}, 1'000'003}, {{1, 0}, 1'000'003}}));
  EXPECT_THAT(sampler->Totals(), testing::Each(1'000'003));
}

TEST_P(SamplerTest, TheHistogramsGiveTheLikelihoodAndPriorsThatRaiseIt) {
  const Corpus corpus = Skewed(300, 1);
  const std::unique_ptr<Sampler> sampler = Make(corpus, 3);
  Priors priors{{0.1F, 0.2F, 2}, 5};
  Sweep(*sampler, priors, 2);
  const Likelihood likelihood(*sampler, corpus.terms(), parallel::Alone());
  const double before = likelihood.LogPerToken(priors);
  EXPECT_NEAR(before * sampler->tokens().size(),
              Counts(sampler->tokens(), sampler->Topics()).LogJoint(priors, corpus.terms()), 1e-5);
  likelihood.LearnAlpha(priors);
  const double between = likelihood.LogPerToken(priors);
  likelihood.LearnEta(priors);
  EXPECT_GT(between, before);
  EXPECT_GT(likelihood.LogPerToken(priors), between);
}

INSTANTIATE_TEST_SUITE_P(Gibbs, SamplerTest,
                         testing::Values("Dense", "Sparse", "Emulated", "EmulatedFewTopics",
                                         "EmulatedReversedByTerm", "EmulatedReversedWholeDocuments",
                                         "CudaFewTopics", "CudaByTerm", "CudaWholeDocuments"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace latent::lda::gibbs
