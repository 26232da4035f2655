#include "lib/lda/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "formats/lda/word_ids.h"
#include "formats/remedy.h"
#include "lib/lda/gibbs/cpu_sampler.h"
#include "lib/lda/gibbs/gpu/gpu_sampler.h"
#include "lib/lda/gibbs/trainer.h"
#include "lib/lda/start/spectral_start.h"
#include "lib/lda/topics.h"
#include "lib/lda/train/corpus_checksum.h"
#include "lib/lda/train/seed_prior.h"
#include "lib/lda/variational/online_trainer.h"

namespace latent::lda {
namespace {

// Whether each term's probability, with this smoothing, is about the same in all topics. Those of
// the start that heavy priors get differ by a factor of 1.4, which only a very short run may keep.
bool AreTopicsAlike(const formats::TopicModel& model, std::span<const double> sizes, double eta) {
  const double max_ratio = model.updates < 10 ? 1.1 : 1.5;
  std::vector<double> probabilities(model.topics);
  for (size_t term = 0; term < model.terms; ++term) {
    for (size_t k = 0; k < model.topics; ++k) {
      const double total = sizes[k] + eta * model.terms;
      probabilities[k] = total > 0 ? (model.CountsOf(term)[k] + eta) / total : 0;
    }
    const auto [least, most] = std::ranges::minmax(probabilities);
    if (most > max_ratio * least) return false;
  }
  return true;
}

// Identical topics are the right answer to documents that are all alike, so the priors must be
// heavy enough to be the cause.
void RefuseCollapse(const formats::TopicModel& model, const TrainingJob& job) {
  if (model.topics == 1 || job.documents == 1 || job.base != nullptr) return;
  if (!job.IsOutweighedBy(model.alpha, model.eta)) return;
  const std::vector<double> sizes = TopicSizes(model);
  if (!AreTopicsAlike(model, sizes, 0) && !AreTopicsAlike(model, sizes, model.eta)) return;
  throw formats::JobError(
      fmt::format("the {} topics came out identical, since the priors weigh "
                  "{:.3g} tokens and the corpus only "
                  "{:.3g}",
                  model.topics, job.PriorTokens(model.alpha, model.eta), job.tokens()),
      "lower --topics, --alpha or --eta");
}

std::unique_ptr<gibbs::Sampler> MakeSampler(const TrainingJob& job, const gibbs::CorpusStats& stats,
                                            const formats::LdaCheckpoint* saved) {
  const uint32_t topics = job.options.topics;
  if (job.options.device == DeviceKind::kCpu) {
    const gibbs::CpuPlan plan = saved != nullptr ? PlanOfCheckpoint(saved->orders, stats, topics)
                                                 : PlanForCpu(stats, topics);
    return MakeCpuSampler(job.corpus, stats, topics, plan, job.pool, job.resources);
  }
  std::unique_ptr<gibbs::Device> device = gibbs::OpenCudaDevice();
  job.observer.Note(fmt::format("sampling on {}", device->name()));
  return MakeGpuSampler(job.corpus, stats, topics, gibbs::PlanForGpu(topics, job.options.gpu_split),
                        std::move(device), job.pool);
}

// Numbers the corpus's terms as those of the base, followed by the new words that are in use.
NamedCorpus InTermsOf(const formats::TopicModel* base, NamedCorpus named, data::Context& context,
                      parallel::Ranks& ranks) {
  if (base == nullptr) return named;
  std::vector<std::string> words = base->words;
  if (!named.words.empty()) {
    const std::vector<double> totals = SumTermTotals(named.corpus, ranks);
    const TermIndex known(base->words);
    for (size_t term = 0; term < totals.size(); ++term) {
      if (totals[term] > 0 && !known.Has(named.words[term])) words.push_back(named.words[term]);
    }
    context.observer().Note(fmt::format("{} new words", words.size() - base->terms));
    named.corpus =
        Renumber(named.corpus, named.words, TermIndex(words), words.size(), context.temp_dir);
  }
  named.corpus.Widen(base->terms);
  named.header = {.token_rules = base->token_rules,
                  .words_checksum = base->words_checksum,
                  .stop_words = base->stop_words,
                  .phrases = base->phrases};
  if (base->words_checksum && !words.empty())
    named.header.words_checksum = formats::WordsChecksum(words);
  named.words = std::move(words);
  return named;
}

}  // namespace

formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints) {
  FindFirstTopics start;
  if (job.start_share > 0) {
    start = [&] {
      job.observer.Note(
          fmt::format("a spectral start, on {:.0f}% of the documents", 100 * job.start_share));
      return SpectralStart(job);
    };
  }
  formats::TopicModel model = job.options.algorithm == Algorithm::kGibbs
                                  ? gibbs::Train(job, MakeSampler, checkpoints, start)
                                  : TrainOnline(job, checkpoints, start);
  const double alpha_sum = std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0);
  job.observer.Note(fmt::format("alpha sums to {:.3g}, eta is {:.3g}", alpha_sum, model.eta));
  RefuseCollapse(model, job);
  model.documents = job.documents;
  return model;
}

Training::Training(NamedCorpus corpus, const TrainOptions& options, data::Context& context,
                   const formats::TopicModel* base, parallel::Ranks& ranks)
    : named_(InTermsOf(base, std::move(corpus), context, ranks)),
      job_(named_.corpus, Checked(options, base, ranks.size()), context, base, ranks) {
  std::optional<formats::TokenRules>& rules = named_.header.token_rules;
  if (named_.tokenized && !rules) rules = formats::kTokenized;
  if (named_.tokenized && rules->splitting != formats::Splitting::kSpaces) {
    throw formats::OptionError("lda-corpus did not cut this corpus at spaces",
                               "leave out --tokenized");
  }
  blank_ = {.words = std::move(named_.words),
            .token_rules = rules,
            .stop_words = named_.header.stop_words,
            .phrases = named_.header.phrases,
            .words_checksum = named_.header.words_checksum};
  if (base != nullptr) {
    blank_.documents = base->documents;
    blank_.updates = base->updates;
    blank_.corpora = base->corpora;
    blank_.names = base->names;
    blank_.seeds = base->seeds;
  }
  if (!options.allow_repeats) RefuseRepeats(blank_.corpora, named_.corpus, ranks);
  blank_.corpora.push_back(ChecksumOf(named_.corpus, job_.pool, ranks));
  Seed(options);
}

void Training::Seed(const TrainOptions& options) {
  constexpr double kDefaultWeight = 1;
  formats::SeedWords& seeds = blank_.seeds;
  for (const auto& [name, words] : options.seeded) {
    blank_.names.push_back(name);
    seeds.of_topics.push_back(words);
  }
  if (seeds.of_topics.empty()) {
    if (options.seed_weight == 0) return;
    throw formats::OptionError("there are no seed words to give a weight", "add --seed-words");
  }
  blank_.names.resize(job_.options.topics);
  if (options.seed_weight > 0) seeds.weight = options.seed_weight;
  if (seeds.weight == 0) seeds.weight = kDefaultWeight;
  job_.seed_prior = SeedPrior(blank_, job_);
  job_.seeded_topics = seeds.of_topics.size();
  job_.fingerprint +=
      fmt::format(" seeds={}", formats::Checksum(formats::AsBytes(std::span(job_.seed_prior))));
}

formats::TopicModel Training::Run(CheckpointStore&& checkpoints) const {
  formats::TopicModel trained = TrainTopics(job_, checkpoints);
  formats::TopicModel model = blank_;
  model.topics = trained.topics;
  model.terms = trained.terms;
  model.documents += trained.documents;
  model.updates += trained.updates;
  model.eta = trained.eta;
  model.alpha = std::move(trained.alpha);
  model.counts = trained.counts;
  model.storage = std::move(trained.storage);
  return model;
}

}  // namespace latent::lda
