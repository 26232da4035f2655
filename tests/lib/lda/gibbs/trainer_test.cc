#include "lib/lda/gibbs/trainer.h"

#include <gmock/gmock.h>

#include "lib/lda/gibbs/cpu_sampler.h"
#include "tests/lib/lda/planted.h"

namespace latent::lda::gibbs {
namespace {

formats::TopicModel Sample(const Corpus& corpus, int threads,
                           const formats::TopicModel* base = nullptr) {
  data::Context context(threads);
  CheckpointStore none;
  const auto on_cpu = [](const TrainingJob& job, const CorpusStats& stats,
                         const formats::LdaCheckpoint* /*saved*/) {
    return MakeCpuSampler(job.corpus, stats, kTopics, PlanForCpu(stats, kTopics), job.pool);
  };
  const TrainOptions options{.topics = kTopics, .algorithm = Algorithm::kGibbs, .sweeps = 100};
  return Train(TrainingJob(corpus, options, context, base), on_cpu, none, {});
}

TEST(GibbsTrainTest, RecoversPlantedTopicsAlikeWithSpareThreads) {
  const Corpus corpus = Planted(600);
  const formats::TopicModel model = Sample(corpus, 1);
  EXPECT_EQ(Recovered(model), kTopics);
  EXPECT_EQ(model.updates, 100);
  ExpectEveryTokenCounted(model, corpus);
  EXPECT_TRUE(std::ranges::equal(Sample(corpus, 64).counts, model.counts));
}

TEST(GibbsTrainTest, AddsToTheCountsOfABase) {
  const formats::TopicModel base = Sample(Planted(100), 1);
  const formats::TopicModel model = Sample(Planted(100), 1, &base);
  ExpectEveryTokenCounted(model, Planted(100, 2));
  for (size_t i = 0; i < base.counts.size(); ++i) EXPECT_GE(model.counts[i], base.counts[i]);
}

}  // namespace
}  // namespace latent::lda::gibbs
