// The parts of the GPU's sampler, run on the emulator. ../sampler_test.cc has the whole.
#include "lib/lda/gibbs/gpu/gpu_sampler.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <vector>

#include "tests/lib/lda/gibbs/gpu/emulated_device.h"
#include "tests/lib/lda/gibbs/sampling.h"
#include "tests/support/throws.h"

namespace latent::lda::gibbs {
namespace {

TEST(GpuSamplerTest, OneWarpGivesOneResultInEitherOrderOfItsLanes) {
  const Corpus corpus = Skewed(20, 4);
  parallel::ThreadPool pool(2);
  for (const uint32_t topics : {5, 50, 1100}) {
    std::set<std::vector<Topic>> results;
    for (const bool reversed : {false, true}) {
      const GpuPlan plan{.dense = topics == 5, .order_by_term = true, .tokens_per_warp = 1 << 20};
      const auto sampler = MakeGpuSampler(corpus, StatsOf(corpus), topics, plan,
                                          std::make_unique<EmulatedDevice>(reversed), pool);
      StartAtRandom(*sampler, topics);
      Sweep(*sampler, {std::vector<float>(topics, 0.1F), 0.01}, 3);
      results.insert(TopicsOf(*sampler));
    }
    EXPECT_EQ(results.size(), 1) << topics;
  }
}

TEST(GpuSamplerTest, WhatDoesNotFitOnTheCardIsRefusedWithItsSize) {
  const auto make = [](const Corpus& corpus, uint32_t topics) {
    return [&corpus, topics] {
      parallel::ThreadPool pool(1);
      MakeGpuSampler(corpus, StatsOf(corpus), topics, {},
                     std::make_unique<EmulatedDevice>(false, 1e9), pool);
    };
  };
  const Corpus huge = CorpusOf(1, {{{0, 1e9}}});
  EXPECT_THAT(make(huge, 2), test::ThrowsWith("needs 22 GB on the emulator, which has 1 GB free"));
  const Corpus tiny = CorpusOf(1, {{{0, 1}}});
  EXPECT_THAT(make(tiny, 30'000), test::ThrowsWith("30000 topics need 365 kB of shared memory"));
}

TEST(GpuSamplerTest, TheLanesTogetherSumEveryItemOnce) {
  for (const uint32_t count : {0, 1, 33, 255, 256, 257, 512, 1100}) {
    std::vector<int32_t> values(count);
    std::iota(values.begin(), values.end(), 1);
    const auto weight = [](uint32_t item, int32_t value) {
      return static_cast<float>(item + value);
    };
    float sum = 0;
    for (uint32_t lane = 0; lane < kWarpLanes; ++lane) {
      sum += SumInLane<EmulatedWarp>(lane, values.data(), count, weight);
    }
    EXPECT_EQ(sum, count * count);
  }
}

TEST(GpuSamplerTest, TheExtremeDenseDrawsChooseTheFirstAndLastTopics) {
  for (const uint32_t topics : {1, 5, 6, 7, 8, 127, 128}) {
    for (const uint64_t bits : {uint64_t{0}, ~uint64_t{0}}) {
      const uint32_t stride = GpuStride(topics);
      std::vector<int32_t> in_document(stride);
      std::vector<int32_t> in_term(stride);
      std::vector<float> alpha(stride);
      std::fill_n(alpha.begin(), topics, 0.1F);
      Topic topic = topics / 2;
      const SweepArguments sweep{.topics = topics,
                                 .assignments = &topic,
                                 .document_counts = in_document.data(),
                                 .term_counts = in_term.data(),
                                 .alpha = alpha.data(),
                                 .eta = 0.01F,
                                 .eta_sum = 0.3F};
      std::vector<char> bytes(SharedMemory::Bytes(topics, 1));
      const EmulatedWarp warp;
      DenseDraw<EmulatedWarp>(warp, sweep, SharedMemory(bytes.data(), topics, 0))
          .Redraw({.random_bits = bits, .old_topic = topic});
      EXPECT_EQ(topic, bits == 0 ? 0 : topics - 1);
    }
  }
}

TEST(GpuSamplerTest, TheExtremeDrawsChooseAnItemWithWeight) {
  for (const uint64_t bits : {uint64_t{0}, ~uint64_t{0}}) {
    for (const uint32_t count : {1, 7, 33, 1100, 40'000}) {
      const auto weight = [&](uint32_t item) { return item % 3 == 1 || count == 1 ? 0.1F : 0.0F; };
      const auto of_lane = [&](uint32_t lane) {
        float sum = 0;
        for (uint32_t item = lane; item < count; item += kWarpLanes) sum += weight(item);
        return sum;
      };
      const EmulatedWarp warp;
      struct Stuck {
        uint64_t Next() const { return bits; }
        uint64_t bits;
      } stuck{bits};
      const int lane = warp.Choose(of_lane, UniformFrom(bits));
      const uint32_t item = ChooseInLane(warp, lane, count, weight, stuck);
      ASSERT_LT(item, count);
      EXPECT_GT(weight(item), 0);
    }
  }
}

}  // namespace
}  // namespace latent::lda::gibbs
