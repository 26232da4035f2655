#include "lib/lda/gibbs/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "formats/format_error.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/count_histograms.h"
#include "lib/lda/gibbs/cpu_sampler.h"
#include "lib/lda/gibbs/exchange.h"
#include "lib/lda/gibbs/gpu/gpu_sampler.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Sampling sees a model's counts as whole tokens.
int32_t Whole(float count) { return static_cast<int32_t>(std::min(count + 0.5, 0x1p31 - 1)); }

std::unique_ptr<Sampler> MakeSampler(const TrainingJob& job) {
  CorpusStats census(job.corpus);
  std::vector<double> others = job.term_totals;
  for (size_t term = 0; term < others.size(); ++term) {
    others[term] -= census.own_tokens[term];
    if (job.base == nullptr || term >= job.base->terms) continue;
    for (const float count : job.base->CountsOf(term)) others[term] += Whole(count);
  }
  census.AddOtherTokens(others);
  const uint32_t topics = job.options.topics;
  if (job.options.device == DeviceKind::kCpu) {
    return MakeCpuSampler(job.corpus, census, topics, PlanForCpu(census, topics), job.pool);
  }
  std::unique_ptr<Device> device = OpenCudaDevice();
  job.observer.Note(fmt::format("sampling on {}", device->name()));
  return MakeGpuSampler(job.corpus, census, topics, PlanForGpu(topics, job.options.split),
                        std::move(device));
}

class Trainer {
 public:
  Trainer(const TrainingJob& job, CheckpointStore& checkpoints)
      : job_(job),
        options_(job.options),
        tokens_(std::accumulate(job.term_totals.begin(), job.term_totals.end(), 0.0)),
        sampler_(MakeSampler(job)),
        priors_{options_.alpha, options_.eta},
        checkpoints_(checkpoints) {
    sampler_->Start(FirstTopics());
    if (job.base != nullptr) AddBase(*job.base);
  }

  formats::TopicModel Run() {
    CountExchange exchange(*sampler_, job_.corpus.terms(), options_.topics, job_.ranks);
    exchange.Run();
    const uint32_t first_sweep = sweeps_;
    const uint64_t first_bytes = job_.ranks.bytes_exchanged();
    Seconds sampling{};
    while (sweeps_ < options_.sweeps) {
      const Clock::time_point start = Clock::now();
      if (sweeps_ % kSweepsPerStage == 0) sampler_->BeginStage();
      sampler_->Sweep(priors_, StreamOf(kSweepStream).Fork(sweeps_++));
      exchange.Run();
      sampling += Clock::now() - start;
      if (sweeps_ + Averaged() > options_.sweeps) AddToSums();
      AfterSweep();
    }
    const double sweeps = std::max(sweeps_ - first_sweep, 1U);
    job_.observer.Note(fmt::format("sampled {:.1f} million tokens/s; log-likelihood {:.4f} a token",
                                   sweeps * tokens_ / sampling.count() / 1e6, log_likelihood_));
    job_.NoteTraffic(first_bytes, sweeps, "sweep");
    WarnUnlessConverged();
    return Model();
  }

 private:
  // The model is the mean of this many last sweeps, which has less noise than any one of them.
  uint32_t Averaged() const { return std::clamp(options_.sweeps / 20, 1U, kSweepsPerStage); }

  simd::Random StreamOf(RandomStream use) const {
    return simd::Random(options_.seed).Fork(use).Fork(job_.ranks.rank());
  }

  std::vector<Topic> FirstTopics() {
    std::vector<Topic> topics(sampler_->tokens().size());
    simd::Random random = StreamOf(kFirstCountsStream);
    for (Topic& topic : topics) topic = random.Below(options_.topics);
    checkpoints_.Resume({.alpha = options_.topics, .assignments = topics.size()},
                        job_.base != nullptr ? job_.base->counts : std::span<const float>(),
                        [&](const formats::LdaCheckpoint& saved) { Restore(saved, topics); });
    return topics;
  }

  void Restore(const formats::LdaCheckpoint& saved, std::vector<Topic>& topics) {
    if (saved.head.updates > options_.sweeps - Averaged()) {
      throw formats::FormatError("damaged: it has too few sweeps left");
    }
    sweeps_ = saved.head.updates;
    priors_ = {{saved.alpha.begin(), saved.alpha.end()}, saved.head.eta};
    earlier_perplexity_ = saved.head.earlier_perplexity;
    topics.assign(saved.assignments.begin(), saved.assignments.end());
  }

  void Save() {
    checkpoints_.Write({.head = {.updates = sweeps_,
                                 .scale = 1,
                                 .eta = priors_.eta,
                                 .earlier_perplexity = earlier_perplexity_},
                        .alpha = priors_.alpha,
                        .assignments = sampler_->Topics()});
  }

  void AddBase(const formats::TopicModel& base) {
    std::vector<Cell> cells;
    for (uint32_t term = 0; term < base.terms; ++term) {
      for (uint32_t topic = 0; topic < base.topics; ++topic) {
        const int32_t count = Whole(base.CountsOf(term)[topic]);
        if (count > 0) cells.push_back({term, topic, count});
      }
    }
    sampler_->AddToTerms(cells);
  }

  void AfterSweep() {
    // Topics that have not yet parted would call for priors that keep them together.
    constexpr uint32_t kBurnIn = 50;
    const bool ends_stage = sweeps_ % kSweepsPerStage == 0;
    const bool is_last = sweeps_ == options_.sweeps;
    const bool learns = (options_.learn_alpha || options_.learn_eta) && (ends_stage || is_last) &&
                        sweeps_ >= std::min(kBurnIn, options_.sweeps / 4);
    const bool notes = options_.eval_every > 0 && sweeps_ % options_.eval_every == 0;
    const bool is_earlier = sweeps_ == uint64_t{options_.sweeps} * 3 / 4;
    const bool is_stale = job_.ranks.SumOf(Clock::now() > next_measure_ ? 1 : 0) > 0;
    if (learns || notes || is_earlier || is_last || is_stale) Measure(learns);
    if (is_earlier) earlier_perplexity_ = std::exp(-log_likelihood_);

    const std::string state = fmt::format("sweep {} of {}: log-likelihood {:.4f} a token", sweeps_,
                                          options_.sweeps, log_likelihood_);
    if (notes) job_.observer.Note(state);
    job_.observer.Advance({.phase = "sampling",
                           .done = static_cast<uint64_t>(sweeps_ * tokens_),
                           .unit = "tokens",
                           .fraction = 1.0 * sweeps_ / options_.sweeps,
                           .detail = state});
    if (ends_stage && !sums_ && checkpoints_.IsDue()) Save();
  }

  // When only the progress line wants the likelihood, this gets a hundredth of the time at most.
  void Measure(bool learns) {
    const Clock::time_point start = Clock::now();
    const CountHistograms tally(*sampler_, options_.topics, job_.ranks);
    if (learns && options_.learn_alpha) tally.LearnAlpha(priors_);
    if (learns && options_.learn_eta) tally.LearnEta(priors_);
    log_likelihood_ = tally.LogLikelihood(priors_);
    next_measure_ = Clock::now() + 100 * (Clock::now() - start);
  }

  void WarnUnlessConverged() const {
    // In fewer tokens, the likelihood wanders by as much as is taken for a rise.
    constexpr double kMinToJudge = 10'000;
    if (options_.topics == 1) return;
    const double last = std::exp(-log_likelihood_);
    const double earlier = tokens_ < kMinToJudge ? last : earlier_perplexity_;
    if (const auto doubt = DoubtAboutConvergence(sweeps_, "sweeps", earlier, last)) {
      job_.observer.Warn(*doubt + "; raise --sweeps");
    }
  }

  void AddToSums() {
    const size_t topics = options_.topics;
    if (!sums_) sums_ = std::make_shared<simd::AlignedArray<float>>(job_.corpus.terms() * topics);
    sampler_->VisitTerms([&](std::span<const Cell> cells) {
      for (const Cell& cell : cells) (*sums_)[cell.row * topics + cell.topic] += cell.count;
    });
  }

  formats::TopicModel Model() {
    simd::AlignedArray<float>& counts = *sums_;
    const auto averaged = static_cast<float>(Averaged());
    for (float& count : counts) count /= averaged;
    for (size_t i = 0; job_.base != nullptr && i < job_.base->counts.size(); ++i) {
      const float exact = job_.base->counts[i];
      counts[i] = std::max(counts[i] - static_cast<float>(Whole(exact)), 0.0F) + exact;
    }
    return {.topics = options_.topics,
            .terms = job_.corpus.terms(),
            .updates = sweeps_,
            .eta = priors_.eta,
            .alpha = priors_.alpha,
            .counts = counts,
            .storage = sums_};
  }

  const TrainingJob& job_;
  const TrainOptions& options_;
  double tokens_;  // On all ranks.
  std::unique_ptr<Sampler> sampler_;
  Priors priors_;
  CheckpointStore& checkpoints_;
  uint32_t sweeps_ = 0;
  // Of the terms' counts over the last sweeps, during which no checkpoint is written.
  std::shared_ptr<simd::AlignedArray<float>> sums_;
  double log_likelihood_ = 0;
  double earlier_perplexity_ = 0;
  Clock::time_point next_measure_;
};

}  // namespace

formats::TopicModel Train(const TrainingJob& job, CheckpointStore& checkpoints) {
  return Trainer(job, checkpoints).Run();
}

}  // namespace latent::lda::gibbs
