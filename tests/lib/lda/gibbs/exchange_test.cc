#include "lib/lda/gibbs/exchange.h"

#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <string>

#include "formats/bytes.h"
#include "lib/lda/gibbs/cpu_sampler.h"
#include "tests/lib/lda/gibbs/sampling.h"

namespace latent::lda::gibbs {
namespace {

struct Meeting {
  std::barrier<> barrier{2};
  std::array<std::string_view, 2> offers;
};

// One of two ranks that are threads.
class ThreadRank : public parallel::Ranks {
 public:
  ThreadRank(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return 2; }
  void Sum(std::span<double> values) override { AddOthers(values); }
  void Sum(std::span<float> values) override { AddOthers(values); }
  void Sum(std::span<int32_t> values) override { AddOthers(values); }

  std::vector<std::string_view> Gather(std::string_view mine, Audience /*audience*/) override {
    meeting_.offers[rank_] = mine;
    meeting_.barrier.arrive_and_wait();
    others_ = meeting_.offers[1 - rank_];
    meeting_.barrier.arrive_and_wait();
    std::vector<std::string_view> all(2, others_);
    all[rank_] = mine;
    return all;
  }

 private:
  template <class T>
  void AddOthers(std::span<T> values) {
    Gather(formats::AsBytes(values), Audience::kAll);
    for (size_t i = 0; i < values.size(); ++i) values[i] += formats::AsArray<T>(others_)[i];
  }

  Meeting& meeting_;
  int rank_;
  std::string others_;
};

// Few topics make a table cheaper to exchange than the moves, and many the reverse.
TEST(CountExchangeTest, EachRankEndsWithTheTokensOfBoth) {
  const std::array<Corpus, 2> corpora = {Skewed(100, 1), Skewed(60, 2)};
  const uint32_t terms = corpora[0].terms();
  for (const uint32_t topics : {2, 300}) {
    Meeting meeting;
    std::vector<int32_t> expected(size_t{terms} * topics);
    std::array<std::vector<int32_t>, 2> known = {expected, expected};
    std::array<std::vector<int32_t>, 2> own = known;
    parallel::ThreadPool(2).RunOnAll([&](int rank) {
      ThreadRank ranks(meeting, rank);
      parallel::ThreadPool alone(1);
      CorpusStats stats = StatsOf(corpora[rank]);
      stats.AddOtherTokens(corpora[1 - rank].term_totals());
      const auto sampler =
          MakeCpuSampler(corpora[rank], stats, topics, PlanForCpu(stats, topics), alone);
      StartAtRandom(*sampler, topics);
      CountExchange exchange(*sampler, terms, topics, ranks);
      exchange.Run();
      for (int sweep = 0; sweep < 3; ++sweep) {
        Sweep(*sampler, {std::vector(topics, 0.1F), 0.02}, 1, sweep);
        exchange.Run();
      }
      for (size_t i = 0; i < sampler->tokens().size(); ++i) {
        ++own[rank][sampler->tokens()[i].term * topics + sampler->Topics()[i]];
      }
      sampler->VisitTerms([&](std::span<const Cell> cells) {
        for (const Cell& cell : cells) known[rank][cell.row * topics + cell.topic] = cell.count;
      });
    });
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = own[0][i] + own[1][i];
    EXPECT_EQ(known[0], expected) << topics;
    EXPECT_EQ(known[1], expected) << topics;
  }
}

}  // namespace
}  // namespace latent::lda::gibbs
