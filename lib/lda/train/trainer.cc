#include "lib/lda/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "formats/remedy.h"
#include "lib/lda/gibbs/cpu_sampler.h"
#include "lib/lda/gibbs/gpu/gpu_sampler.h"
#include "lib/lda/gibbs/trainer.h"
#include "lib/lda/start/spectral_start.h"
#include "lib/lda/text/waiting_list.h"
#include "lib/lda/topics.h"
#include "lib/lda/train/added_topics.h"
#include "lib/lda/train/corpus_checksum.h"
#include "lib/lda/train/history.h"
#include "lib/lda/train/inheritance.h"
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

}  // namespace

formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints,
                                FindFirstTopics start) {
  if (!start && job.start_share > 0) {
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
    : base_(base),
      parent_(base != nullptr ? base : options.init),
      named_(InTermsOf(base, std::move(corpus), context, ranks)),
      checked_(Checked(options, base, ranks.size())),
      earlier_(Earlier(base, named_, checked_)),
      job_(named_.corpus, checked_, context, base != nullptr ? &*earlier_ : nullptr, ranks) {
  std::optional<formats::TokenRules>& rules = named_.header.token_rules;
  if (named_.tokenized && !rules) rules = formats::kTokenized;
  if (named_.tokenized && rules->splitting != formats::Splitting::kSpaces) {
    throw formats::OptionError("lda-corpus did not cut this corpus at spaces",
                               "leave out --tokenized");
  }
  blank_ = {.topics = job_.options.topics,
            .words = std::move(named_.words),
            .token_rules = rules,
            .stop_words = named_.header.stop_words,
            .phrases = named_.header.phrases,
            .words_checksum = named_.header.words_checksum};
  if (base != nullptr) {
    blank_.documents = base->documents;
    blank_.updates = base->updates;
    blank_.corpora = base->corpora;
    blank_.history = base->history;
    is_repeat_ = !options.allow_repeats && FindRepeat();
    if (is_repeat_) return;
    job_.observer.Note(fmt::format("{} new words", blank_.words.size() - base->words.size()));
  }
  const size_t known = base != nullptr ? base->words.size() : 0;
  blank_.waiting = StillWaiting(named_.header, base, std::span(blank_.words).subspan(known));
  blank_.corpora.push_back(ChecksumOf(named_.corpus, job_.pool, ranks));
  if (parent_ != nullptr) {
    blank_.names = parent_->names;
    if (!blank_.names.empty()) blank_.names.resize(blank_.topics);
    blank_.seeds = parent_->seeds;
  }
  Seed(options);
  SeedAdded();
  blank_.history.push_back(
      RecordRun(options, named_.header.flags, blank_, job_.documents, parent_));
  if (options.init != nullptr) job_.fingerprint += " init=" + blank_.history.back().parent;
}

// The checksums see only the words that the base had at the time. In a true repeat, any others are
// among those that it keeps waiting.
bool Training::FindRepeat() const {
  const Overlap overlap = FindOverlap(base_->corpora, named_.corpus, job_.ranks);
  if (overlap == Overlap::kNone) return false;
  const WaitingList waiting(base_->waiting);
  WordKeys keys(base_->token_rules);
  const auto is_waiting = [&](const std::string& word) {
    return waiting.DocumentsOf(keys.Of(word)) > 0;
  };
  if (overlap == Overlap::kSome ||
      !std::ranges::all_of(std::span(blank_.words).subspan(base_->words.size()), is_waiting)) {
    throw formats::JobError(
        "the model has already been trained on some of these documents, and would count them twice",
        "give only the new ones");
  }
  if (blank_.topics == base_->topics) return true;
  throw formats::JobError("the model has already been trained on these documents",
                          "add topics with new documents, or retrain with --init");
}

void Training::SeedAdded() {
  if (!earlier_ || blank_.topics == parent_->topics) return;
  const std::vector<LentTokens> lent = SeedAddedTopics(*earlier_, parent_->topics, job_);
  job_.seed_prior.insert(job_.seed_prior.end(), lent.begin(), lent.end());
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
  if (is_repeat_) return *base_;
  FindFirstTopics start;
  if (earlier_ && base_ == nullptr) start = [this] { return TopicsOf(*earlier_); };
  formats::TopicModel trained = TrainTopics(job_, checkpoints, start);
  formats::TopicModel model = blank_;
  model.terms = trained.terms;
  model.documents += trained.documents;
  model.updates += trained.updates;
  model.eta = trained.eta;
  model.alpha = std::move(trained.alpha);
  model.counts = trained.counts;
  model.storage = std::move(trained.storage);
  if (base_ != nullptr) CreditWaitedTokens(*base_, model);
  return model;
}

}  // namespace latent::lda
