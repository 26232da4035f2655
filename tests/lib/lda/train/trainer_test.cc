// What both algorithms promise, in memory.
#include "lib/lda/train/trainer.h"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "lib/lda/start/spectral_start.h"
#include "tests/lib/lda/planted.h"
#include "tests/support/throws.h"

namespace latent::lda {
namespace {

constexpr Algorithm kAlgorithms[] = {Algorithm::kVariational, Algorithm::kGibbs};

formats::TopicModel Train(const Corpus& corpus, const TrainOptions& options,
                          CheckpointStore&& checkpoints = {}, data::Observer&& observer = {}) {
  data::Context context(1, &observer);
  return TrainTopics(TrainingJob(corpus, options, context), checkpoints);
}

double AlphaSum(const formats::TopicModel& model) {
  return std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0);
}

struct Truth {
  uint32_t topics;
  double alpha_sum;
  int min_length;
  int max_length;
  uint32_t documents;
};

// Draws from LDA itself, by Polya's urn. Each topic has ten terms of its own.
Corpus Drawn(const Truth& truth, float weight = 1) {
  Corpus corpus(10 * truth.topics);
  simd::Random random(3);
  for (uint32_t row = 0; row < truth.documents; ++row) {
    const size_t length = truth.min_length + random.Below(truth.max_length - truth.min_length + 1);
    std::vector<uint32_t> topics;
    std::map<uint32_t, float> counts;
    while (topics.size() < length) {
      const bool is_fresh = random.Uniform() * (truth.alpha_sum + topics.size()) < truth.alpha_sum;
      topics.push_back(is_fresh ? random.Below(truth.topics) : topics[random.Below(topics.size())]);
      counts[10 * topics.back() + random.Below(10)] += weight;
    }
    std::vector<TermWeight> terms;
    terms.reserve(counts.size());
    for (const auto& [term, count] : counts) terms.push_back({term, count});
    corpus.Append({row, terms});
  }
  return corpus;
}

TEST(TrainTopicsTest, LearnsAlphaFromDocumentsOfAnyLength) {
  for (const Truth truth :
       {Truth{3, 1, 3, 3, 3000}, Truth{3, 1, 1, 5, 3000}, Truth{4, 0.3, 1, 2, 6000},
        Truth{5, 3, 4, 8, 2000}, Truth{6, 2, 80, 80, 500}}) {
    const Corpus corpus = Drawn(truth);
    for (const uint32_t passes : {0, 60}) {
      const TrainOptions options{.topics = truth.topics, .passes = passes, .learn_alpha = true};
      EXPECT_NEAR(AlphaSum(Train(corpus, options)) / truth.alpha_sum, 1, 0.2) << truth.max_length;
    }
  }
}

TEST(TrainTopicsTest, DocumentsOfOneTokenLeaveAlphaAsItWas) {
  EXPECT_THAT(
      Train(Drawn({3, 1, 1, 1, 300}), {.topics = 3, .alpha = {0.1F}, .learn_alpha = true}).alpha,
      testing::Each(0.1F));
}

// With one topic the counts are known, so there is one best eta.
TEST(TrainTopicsTest, BothAlgorithmsLearnTheSameEtaFromRareWords) {
  Corpus corpus(500);
  simd::Random random(1);
  for (uint32_t row = 0; row < 1000; ++row) {
    const TermWeight entry{static_cast<uint32_t>(random.Below(1 + random.Below(500))), 1};
    corpus.Append({row, {&entry, 1}});
  }
  const double exact =
      Train(corpus, {.topics = 1, .algorithm = Algorithm::kGibbs, .learn_eta = true}).eta;
  EXPECT_NEAR(Train(corpus, {.topics = 1, .learn_eta = true}).eta / exact, 1, 0.02);
}

TEST(TrainTopicsTest, LightWeightsTrainAsTheirCountsDo) {
  const Truth truth{4, 0.5, 20, 20, 300};
  for (const float weight : {0.05F, 1e-4F}) {
    for (const Schedule schedule : {Schedule::kOnline, Schedule::kBatch, Schedule::kAsync}) {
      const formats::TopicModel model =
          Train(Drawn(truth, weight), {.topics = 4, .schedule = schedule});
      for (const std::vector<uint32_t>& terms : TopTerms(model, 10)) {
        EXPECT_EQ(std::ranges::min(terms) / 10, std::ranges::max(terms) / 10) << weight;
      }
      EXPECT_LT(model.eta, 0.05 * weight);
    }
  }
  EXPECT_EQ(Train(Drawn(truth), {.topics = 4}).eta, 0.02);
}

TEST(TrainTopicsTest, RefusesTopicsThatThePriorsMadeIdentical) {
  const auto refused = test::ThrowsWith("topics came out identical");
  for (const Algorithm algorithm : kAlgorithms) {
    EXPECT_THAT([&] { Train(Planted(40), {.topics = 4, .algorithm = algorithm, .eta = 1e5}); },
                refused);
  }
  EXPECT_THAT([] { Train(Planted(40), {.topics = 4, .alpha = {1000}}); }, refused);
  EXPECT_THAT([] { Train(Planted(40, 1e-9F), {.topics = 4}); }, refused);
}

TEST(TrainTopicsTest, TheNoiseOfAShortRunDoesNotPassForTopics) {
  for (const uint32_t passes : {12, 30}) {
    EXPECT_THAT(
        [&] {
          Train(Planted(40), {.topics = 4, .passes = passes, .chunksize = 2000, .alpha = {1000}});
        },
        test::ThrowsWith("topics came out identical"));
  }
}

TEST(TrainTopicsTest, EmptyTopicsAreNoCollapse) {
  const Corpus corpus = Planted(4);
  const TrainOptions options{.topics = 2000, .algorithm = Algorithm::kGibbs, .sweeps = 12};
  ExpectEveryTokenCounted(Train(corpus, options), corpus);
}

class PerplexityLog : public data::Observer {
 public:
  explicit PerplexityLog(double& last) : last_(last) {}

  void Note(std::string_view note) override {
    const size_t at = note.find("perplexity ");
    if (at != std::string_view::npos) last_ = std::stod(std::string(note.substr(at + 11)));
  }

 private:
  double& last_;
};

// Every pair of 20 terms is a document, so no model can predict one token from the other.
TEST(TrainTopicsTest, TheTrainingPerplexityNeverSeesTheTokenThatItPredicts) {
  Corpus corpus(20);
  for (uint32_t a = 0; a < 20; ++a) {
    for (uint32_t b = a + 1; b < 20; ++b)
      corpus.Append({0, std::vector<TermWeight>{{a, 1}, {b, 1}}});
  }
  for (const Algorithm algorithm : kAlgorithms) {
    double perplexity = 0;
    Train(corpus, {.topics = 5, .algorithm = algorithm, .alpha = {1e-4F}, .eval_every = 40}, {},
          PerplexityLog(perplexity));
    EXPECT_GE(perplexity, 19);
  }
}

TEST(TrainTopicsTest, SeedsAgreeAfterASpectralStartAndTopicsAreInOrderOfSize) {
  const Corpus corpus = Drawn({8, 1, 20, 40, 600});
  for (const Algorithm algorithm : kAlgorithms) {
    std::set<std::vector<std::set<uint32_t>>> results;
    for (const uint64_t seed : {1, 2, 3}) {
      const formats::TopicModel model = Train(corpus, {.topics = 8,
                                                       .algorithm = algorithm,
                                                       .seed = seed,
                                                       .start = Start::kSpectral,
                                                       .sweeps = 50});
      EXPECT_TRUE(std::ranges::is_sorted(TopicSizes(model), std::greater()));
      std::vector<std::set<uint32_t>> tops;
      for (const auto& terms : TopTerms(model, 10)) tops.emplace_back(terms.begin(), terms.end());
      std::ranges::sort(tops);
      results.insert(tops);
    }
    EXPECT_EQ(results.size(), 1);
  }
}

// Two sources take turns, and the start sees half of the documents.
TEST(TrainTopicsTest, TheStartSamplesEverySourceOfAnInterleavedCorpus) {
  Corpus corpus(4);
  for (uint32_t row = 0; row < 400; ++row)
    corpus.Append({row, std::vector<TermWeight>{{row % 2 * 2, 3}, {row % 2 * 2 + 1, 2}}});
  data::Context context;
  TrainingJob job(corpus, {.topics = 2}, context);
  job.start_share = 0.5;
  EXPECT_EQ(SpectralStart(job).terms.size(), 4);
}

TEST(TrainTopicsTest, AGivenAlphaKeepsItsOrder) {
  const std::vector<float> alpha = {0.01F, 3, 0.1F, 1};
  EXPECT_EQ(Train(Planted(100), {.topics = 4, .alpha = alpha}).alpha, alpha);
}

// Saves every checkpoint, and resumes from `from` unless that is empty.
class MemoryStore : public CheckpointStore {
 public:
  explicit MemoryStore(std::map<uint64_t, std::string>& saved, std::string from = {})
      : saved_(saved), from_(std::move(from)) {}

  void Resume(formats::LdaCheckpoint::Sizes sizes, std::span<const float> /*initial_counts*/,
              const Restore& restore) override {
    if (!from_.empty()) restore(formats::ParseLdaCheckpoint(from_, "", sizes));
  }
  bool IsDue() const override { return from_.empty(); }
  void Write(const formats::LdaCheckpoint& checkpoint) override {
    std::string& bytes = saved_[checkpoint.head.updates];
    formats::WriteLdaCheckpoint(checkpoint, [&](std::string_view more) { bytes += more; });
  }

 private:
  std::map<uint64_t, std::string>& saved_;
  std::string from_;
};

// Alpha starts far from the truth, and short documents move it slowly.
TEST(TrainTopicsTest, AnUnsetLengthGrowsUntilSettledAndResumesAnywhere) {
  const Corpus corpus = Drawn({4, 1, 4, 4, 2560});
  for (const Algorithm algorithm : kAlgorithms) {
    const bool is_gibbs = algorithm == Algorithm::kGibbs;
    const uint32_t planned = is_gibbs ? 1000 : 320;
    TrainOptions options{.topics = 4,
                         .algorithm = algorithm,
                         .alpha = {is_gibbs ? 100.0F : 0.1F},
                         .learn_alpha = true,
                         .start = Start::kRandom};
    if (!is_gibbs) options.offset = 3000;
    std::map<uint64_t, std::string> saved;
    const formats::TopicModel whole = Train(corpus, options, MemoryStore(saved));
    ASSERT_GT(whole.updates, planned);
    ExpectEveryTokenCounted(whole, corpus);
    for (const uint64_t step : {planned - 10, is_gibbs ? planned + 10 : planned}) {
      const formats::TopicModel resumed =
          Train(corpus, options, MemoryStore(saved, saved.at(step)));
      EXPECT_EQ(resumed.updates, whole.updates) << step;
      EXPECT_TRUE(std::ranges::equal(resumed.counts, whole.counts)) << step;
    }
    options.passes = 1;
    options.sweeps = 32;
    EXPECT_EQ(Train(corpus, options).updates, 32);
    EXPECT_THAT([&] { Train(corpus, options, MemoryStore(saved, saved.at(planned + 50))); },
                test::ThrowsWith("a longer run"));
  }
}

}  // namespace
}  // namespace latent::lda
