#include "lib/lda/start/sharpening.h"

#include <gmock/gmock.h>

#include <numeric>

#include "lib/lda/variational/online_trainer.h"
#include "tests/lib/lda/planted.h"
#include "tests/support/targets.h"

namespace latent::lda {
namespace {

constexpr int kPasses = 3;

FirstTopics RandomShares(uint32_t terms, uint32_t topics) {
  FirstTopics first{topics, std::vector<uint32_t>(terms),
                    std::vector<float>(size_t{terms} * topics)};
  std::iota(first.terms.begin(), first.terms.end(), 0);
  simd::Random random(topics);
  for (float& share : first.shares) share = 0.01F + random.Uniform();
  first.ScaleRowsToOne();
  return first;
}

// The general trainer is the reference. Its own kernels are tested against plain ones.
void ExpectBatchTraining(const Corpus& corpus, uint32_t topics) {
  data::Context context(1);
  TrainingJob job(corpus,
                  {.topics = topics,
                   .passes = kPasses,
                   .iterations = 2,
                   .decay = 0,
                   .schedule = Schedule::kBatch},
                  context);
  job.seed_prior = {{3, 0, 50}, {7, 1, 20}};
  job.seeded_topics = topics;  // So that none is renumbered.
  CheckpointStore none;
  const formats::TopicModel model =
      TrainOnline(job, none, [&] { return RandomShares(corpus.terms(), topics); });
  FirstTopics expected{topics, {}, {model.counts.begin(), model.counts.end()}};
  expected.ScaleRowsToOne();
  test::ForEachTarget([&] {
    FirstTopics first = RandomShares(corpus.terms(), topics);
    Sharpen(corpus, job.seed_prior, kPasses, job, first);
    for (size_t i = 0; i < first.shares.size(); ++i)
      ASSERT_NEAR(first.shares[i], expected.shares[i], 0.01 * expected.shares[i] + 1e-5) << topics;
  });
}

TEST(SharpeningTest, IsBatchTrainingWithTwoSweepsOnEveryTarget) {
  for (const uint32_t topics : {2, 7, 16, 17, 40, 64, 70}) ExpectBatchTraining(Planted(60), topics);
  ExpectBatchTraining(Planted(60, 0.15F), 5);
}

TEST(SharpeningTest, GivesTheSameBitsOnAnyNumberOfThreads) {
  const Corpus corpus = Planted(1000);
  const auto sharpen = [&](int threads) {
    data::Context context(threads);
    FirstTopics first = RandomShares(corpus.terms(), 20);
    Sharpen(corpus, {}, kPasses, TrainingJob(corpus, {.topics = 20}, context), first);
    return first.shares;
  };
  EXPECT_EQ(sharpen(1), sharpen(5));
}

}  // namespace
}  // namespace latent::lda
