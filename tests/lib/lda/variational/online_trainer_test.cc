#include "lib/lda/variational/online_trainer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "lib/lda/topics.h"
#include "lib/lda/variational/minibatch.h"
#include "lib/lda/variational/topic_counts.h"
#include "tests/lib/lda/planted.h"
#include "tests/support/targets.h"

namespace latent::lda {
namespace {

formats::TopicModel Train(const Corpus& corpus, const TrainOptions& options, int threads = 1) {
  data::Context context(threads);
  CheckpointStore none;
  return TrainOnline(TrainingJob(corpus, options, context), none);
}

TEST(OnlineTrainerTest, RecoversPlantedTopicsOnEveryTarget) {
  const Corpus corpus = Planted(100);
  test::ForEachTarget([&] { EXPECT_EQ(Recovered(Train(corpus, {.topics = kTopics})), kTopics); });
}

TEST(OnlineTrainerTest, RecoversThemInOnePassOrFromFractionalWeights) {
  EXPECT_EQ(Recovered(Train(Planted(8000), {.topics = kTopics, .passes = 1})), kTopics);
  EXPECT_EQ(Recovered(Train(Planted(100), {.topics = kTopics, .passes = 5})), kTopics);
  EXPECT_EQ(Recovered(Train(Planted(100, 0.15F), {.topics = kTopics})), kTopics);
}

TEST(OnlineTrainerTest, TheOtherSchedulesRecoverThemToo) {
  const Corpus corpus = Planted(500);
  for (const Schedule schedule : {Schedule::kBatch, Schedule::kAsync}) {
    const formats::TopicModel model = Train(corpus, {.topics = kTopics, .schedule = schedule}, 3);
    EXPECT_EQ(Recovered(model), kTopics);
    ExpectEveryTokenCounted(model, corpus);
  }
}

TEST(OnlineTrainerTest, ABatchUpdateDoesNotDependOnTheMinibatches) {
  const Corpus corpus = Planted(100);
  const auto train = [&](uint32_t chunksize) {
    return Train(
        corpus,
        {.topics = kTopics, .passes = 1, .chunksize = chunksize, .schedule = Schedule::kBatch});
  };
  const formats::TopicModel whole = train(100), pieces = train(7);
  EXPECT_EQ(pieces.updates, 1);
  for (size_t i = 0; i < whole.counts.size(); ++i)
    EXPECT_NEAR(pieces.counts[i], whole.counts[i], 1e-3);
}

TEST(OnlineTrainerTest, TheSeedDecidesTheBytesAndThreadsDoNot) {
  const Corpus corpus = Planted(500);
  const auto counts = [&](uint64_t seed, int threads) {
    const TrainOptions options{.topics = 67,  // Enough work for threads to be used.
                               .passes = 3,
                               .chunksize = 170,
                               .learn_alpha = true,
                               .learn_eta = true,
                               .seed = seed};
    return std::string(formats::AsBytes(Train(corpus, options, threads).counts));
  };
  for (const int threads : {2, 7}) EXPECT_TRUE(counts(1, threads) == counts(1, 1)) << threads;
  EXPECT_FALSE(counts(2, 1) == counts(1, 1));
}

// Each update overwrites the last, so most terms decay to nothing in between.
TEST(OnlineTrainerTest, NoWordIsLostByComingEarlyOrLate) {
  const Corpus corpus = Planted(100);
  ExpectEveryTokenCounted(Train(corpus, {.topics = 100, .passes = 1, .chunksize = 1, .decay = 0}),
                          corpus);
}

TEST(OnlineTrainerTest, StaysFiniteAtTheLimitsOfWeightsAndPriors) {
  for (const float weight : {1e-30F, 1e-4F, 1e9F}) {
    const Corpus corpus = Planted(20, weight);
    for (const double alpha : {kMinPrior, kMaxPrior}) {
      for (const double eta : {kMinPrior, kMaxPrior}) {
        SCOPED_TRACE(testing::Message() << weight << " " << alpha << " " << eta);
        const TrainOptions options{.topics = 5,
                                   .passes = 4,
                                   .iterations = 50,
                                   .gamma_threshold = 0,
                                   .alpha = {static_cast<float>(alpha)},
                                   .eta = eta};
        ExpectEveryTokenCounted(Train(corpus, options), corpus);
      }
    }
  }
}

TEST(OnlineTrainerTest, DefaultsFollowTheSizeOfTheCorpus) {
  const auto schedule = [](uint64_t documents, uint32_t passes) {
    const TrainOptions chosen = WithDefaults({.topics = 100, .passes = passes}, documents);
    return std::pair<int, int>(chosen.passes, chosen.chunksize);
  };
  EXPECT_EQ(schedule(1, 0), std::pair(320, 128));
  EXPECT_EQ(schedule(64, 2), std::pair(2, 4));
  EXPECT_EQ(schedule(16'000, 0), std::pair(10, 500));
  EXPECT_EQ(schedule(4'000'000, 0), std::pair(1, 2000));
}

TEST(TopicCountsTest, LazyDecayEqualsDecayingEveryCount) {
  parallel::ThreadPool pool(1);
  TopicCounts counts(std::vector<double>{1, 1, 1}, 1, 0.5, 0.17F, simd::Random(0), pool);
  std::vector<double> expected(3, 1);
  const TopicCounts::Blend blend{.keep = 0.25, .gain = 2};
  for (size_t update = 0; update < 100; ++update) {  // 0.25 ^ 100 is no float.
    counts.Row(update % 3)[0] += counts.RowStep(blend) * 5;
    counts.FinishUpdate(blend, std::vector<double>{5}, pool);
    for (double& count : expected) count *= blend.keep;
    expected[update % 3] += blend.gain * 5;
  }
  for (size_t term = 0; term < 3; ++term) {
    EXPECT_NEAR(counts.View(nullptr).scale.scale * counts.Row(term)[0], expected[term], 1e-5);
  }
  EXPECT_NEAR(counts.View(nullptr).scale.totals[0], expected[0] + expected[1] + expected[2] + 1.5,
              1e-5);
}

TEST(MinibatchDealerTest, EachPassHoldsEveryEntryOnceInBothLayouts) {
  const Corpus corpus = Planted(103);
  MinibatchDealer dealer(corpus, 5, simd::Random(0));
  Minibatch batch;
  for (const size_t ranges : {1, 7, 1000}) {
    WordIndexer indexer(corpus.term_totals(), ranges);
    std::vector<double> totals(corpus.terms());
    for (const size_t size : {21, 21, 21, 20, 20}) {
      dealer.Next(batch);
      indexer.Index(batch);
      EXPECT_EQ(batch.documents.size(), size);
      EXPECT_EQ(batch.documents.run_starts.back(), size);
      EXPECT_EQ(batch.occurrences.run_starts.back(), batch.terms.size());
      for (size_t i = 0; i < batch.terms.size(); ++i) {
        for (const Occurrence& at : batch.occurrences[i]) {
          const size_t place = at.entry - batch.documents.starts[at.document];
          ASSERT_LT(place, batch.documents[at.document].size());
          EXPECT_EQ(batch.documents.items[at.entry], (TermWeight{batch.terms[i], at.weight}));
          totals[batch.terms[i]] += at.weight;
        }
      }
    }
    EXPECT_THAT(totals, testing::ElementsAreArray(corpus.term_totals().data(), corpus.terms()));
  }
}

}  // namespace
}  // namespace latent::lda
