#include "lib/lda/gibbs/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/exchange.h"
#include "lib/lda/gibbs/likelihood.h"
#include "lib/lda/run_length.h"
#include "lib/lda/variational/sample_perplexity.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda::gibbs {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// In fewer tokens, the likelihood wanders by as much as is taken for a rise.
constexpr double kMinTokensToJudge = 10'000;

// Sampling sees a model's counts as whole tokens.
int32_t Whole(float count) { return static_cast<int32_t>(std::min(count + 0.5, 0x1p31 - 1)); }

CorpusStats StatsOf(const TrainingJob& job) {
  CorpusStats stats(job.corpus, job.pool);
  std::vector<double> others = job.term_totals;
  for (size_t term = 0; term < others.size(); ++term) {
    others[term] -= stats.own_tokens[term];
    if (job.base == nullptr || term >= job.base->terms) continue;
    for (const float count : job.base->CountsOf(term)) others[term] += Whole(count);
  }
  for (const LentTokens& lent : job.seed_prior) others[lent.term] += Whole(lent.tokens);
  stats.AddOtherTokens(others);
  return stats;
}

class Trainer {
 public:
  Trainer(const TrainingJob& job, MakeSampler make_sampler, CheckpointStore& checkpoints,
          const FindFirstTopics& find_start)
      : job_(job),
        options_(job.options),
        tokens_(std::accumulate(job.term_totals.begin(), job.term_totals.end(), 0.0)),
        priors_{options_.alpha, options_.eta},
        checkpoints_(checkpoints),
        length_(options_.sweeps, job.until_settled && tokens_ >= kMinTokensToJudge,
                [this] { return JointFit(); }) {
    const CorpusStats stats = StatsOf(job);
    std::vector<Topic> topics;
    checkpoints.Resume({.alpha = options_.topics, .assignments = stats.tokens},
                       job.base != nullptr ? job.base->counts : std::span<const float>(),
                       [&](const formats::LdaCheckpoint& saved) {
                         sampler_ = make_sampler(job, stats, &saved);
                         Restore(saved, topics);
                       });
    if (!sampler_) {
      FirstTopics first = find_start ? find_start() : FirstTopics();
      sampler_ = make_sampler(job, stats, nullptr);
      topics = DrawTopics(std::move(first), stats.tokens);
    }
    sampler_->Start(std::move(topics));
    if (job.base != nullptr) AddBase(*job.base);
    if (!job.seed_prior.empty()) AddSeedPrior();
  }

  formats::TopicModel Run() {
    CountExchange exchange(*sampler_, job_.corpus.terms(), options_.topics, job_.ranks);
    exchange.Run();
    const uint32_t first_sweep = sweeps_;
    const uint64_t first_bytes = job_.ranks.bytes_exchanged();
    Seconds sampling{};
    while (sweeps_ < length_.end() || length_.GrowUnlessSettled()) {
      const Clock::time_point start = Clock::now();
      if (sweeps_ % kSweepsPerStage == 0) sampler_->BeginStage();
      sampler_->Sweep(priors_, StreamOf(kSweepStream).Fork(sweeps_++));
      exchange.Run();
      sampling += Clock::now() - start;
      const bool was_summing = std::exchange(is_summing_, sweeps_ + Averaged() > length_.end());
      if (is_summing_) sampler_->AddTermsToSums();
      if (was_summing && !is_summing_) sampler_->TakeSums();
      AfterSweep();
    }
    const double sweeps = std::max(sweeps_ - first_sweep, 1U);
    job_.observer.Note(fmt::format("sampled {:.1f} million tokens/s; log-likelihood {:.4f} a token",
                                   sweeps * tokens_ / sampling.count() / 1e6, log_likelihood_));
    job_.NoteTraffic(first_bytes, sweeps, "sweep");
    return Model();
  }

 private:
  // The model is the mean of this many last sweeps, which has less noise than any one of them.
  uint32_t Averaged() const { return std::clamp(options_.sweeps / 20, 1U, kSweepsPerStage); }

  simd::Random StreamOf(RandomStream use) const {
    return simd::Random(options_.seed).Fork(use).Fork(job_.ranks.rank());
  }

  std::vector<Topic> DrawTopics(FirstTopics first, size_t size) const {
    constexpr size_t kTokensAtOnce = 4 << 20;
    const size_t last = options_.topics - 1;
    std::vector<const float*> running_sums(job_.corpus.terms());
    for (size_t i = 0; i < first.terms.size(); ++i) {
      float* row = &first.shares[i * options_.topics];
      running_sums[first.terms[i]] = std::partial_sum(row, row + last, row) - last;
    }
    const auto tokens = first.terms.empty() ? std::span<const Token>() : sampler_->tokens();
    const simd::Random random = StreamOf(kFirstCountsStream);
    std::vector<Topic> topics(size);
    const auto draw = [&](size_t i) -> Topic {
      const float* sums = first.terms.empty() ? nullptr : running_sums[tokens[i].term];
      if (sums == nullptr) return (random.At(i) >> 32) * options_.topics >> 32;
      return std::upper_bound(sums, sums + last, random.Fork(i).Uniform()) - sums;
    };
    for (size_t done = 0; done < size; done += kTokensAtOnce) {
      job_.pool.ForRanges(std::min(kTokensAtOnce, size - done), 32 << 10,
                          [&](size_t i) { topics[done + i] = draw(done + i); });
      sampler_->ReleaseTokens();
    }
    return topics;
  }

  void Restore(const formats::LdaCheckpoint& saved, std::vector<Topic>& topics) {
    length_.Restore(saved, Averaged());
    sweeps_ = saved.head.updates;
    priors_ = {{saved.alpha.begin(), saved.alpha.end()}, saved.head.eta};
    topics.assign(saved.assignments.begin(), saved.assignments.end());
  }

  void Save() {
    const TokenOrder order = sampler_->order();
    formats::LdaCheckpoint state{.head = {.updates = sweeps_, .scale = 1, .eta = priors_.eta},
                                 .alpha = priors_.alpha,
                                 .assignments = sampler_->Topics(),
                                 .orders = {&order, 1}};
    length_.SaveTo(state);
    checkpoints_.Write(state);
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

  void AddSeedPrior() {
    std::vector<Cell> cells;
    for (const auto [term, topic, tokens] : job_.seed_prior) {
      if (Whole(tokens) > 0) cells.push_back({term, topic, Whole(tokens)});
    }
    std::ranges::sort(cells);
    sampler_->AddToTerms(cells);
  }

  void AfterSweep() {
    // Topics that have not yet parted would call for priors that keep them together.
    constexpr uint32_t kBurnIn = 50;
    const bool ends_stage = sweeps_ % kSweepsPerStage == 0;
    const bool is_last = sweeps_ == length_.end();
    const bool learns = (options_.learn_alpha || options_.learn_eta) && (ends_stage || is_last) &&
                        sweeps_ >= std::min(kBurnIn, options_.sweeps / 4);
    const bool notes = options_.eval_every > 0 && sweeps_ % options_.eval_every == 0;
    const bool is_stale = job_.ranks.SumOf(Clock::now() > next_measure_ ? 1 : 0) > 0;
    if (learns || notes || is_last || is_stale) Measure(learns);
    length_.AfterStep(sweeps_);

    const std::string state = fmt::format("sweep {} of {}: log-likelihood {:.4f} a token", sweeps_,
                                          length_.end(), log_likelihood_);
    if (notes) {
      job_.observer.Note(
          fmt::format("{}; perplexity {:.1f} on a sample of the corpus", state, Perplexity()));
    }
    job_.observer.Advance({.phase = "sampling",
                           .done = static_cast<uint64_t>(sweeps_ * tokens_),
                           .unit = "tokens",
                           .fraction = 1.0 * sweeps_ / length_.end(),
                           .detail = state});
    const Step step{sweeps_, 1.0 * sweeps_, [this] { return Perplexity(); }};
    if (options_.after_step && !options_.after_step(step)) length_.EndBy(sweeps_ + Averaged());
    if (ends_stage && !is_summing_ && checkpoints_.IsDue()) Save();
  }

  // When only the progress line wants the likelihood, measuring gets a hundredth of the time at
  // most.
  void Measure(bool learns) {
    const Clock::time_point start = Clock::now();
    const Likelihood likelihood(*sampler_, job_.corpus.terms(), job_.ranks);
    if (learns && options_.learn_alpha) likelihood.LearnAlpha(priors_);
    if (learns && options_.learn_eta) likelihood.LearnEta(priors_);
    log_likelihood_ = likelihood.LogPerToken(priors_);
    next_measure_ = Clock::now() + 100 * (Clock::now() - start);
  }

  // The perplexity here is that of the tokens and their topics together.
  RunLength::Fit JointFit() {
    Measure(false);
    return {std::exp(-log_likelihood_),
            std::accumulate(priors_.alpha.begin(), priors_.alpha.end(), 1.0)};
  }

  double Perplexity() {
    const size_t row_size = RowSize(options_.topics);
    simd::AlignedArray<float> rows(job_.corpus.terms() * row_size);
    simd::AlignedArray<float> totals(row_size);
    simd::AlignedArray<float> alpha(row_size);
    sampler_->VisitTerms([&](std::span<const Cell> cells) {
      for (const Cell& cell : cells) rows[cell.row * row_size + cell.topic] = cell.count;
    });
    std::ranges::fill(totals, 1.0F);
    std::ranges::transform(sampler_->Totals(), totals.begin(), [&](int64_t total) {
      return total + priors_.eta * job_.corpus.terms();
    });
    std::ranges::copy(priors_.alpha, alpha.begin());
    const TopicScale scale{options_.topics, 1, static_cast<float>(priors_.eta), totals.data()};
    return SamplePerplexity(job_.corpus, {scale, rows.data(), alpha.data()}, job_.ranks);
  }

  formats::TopicModel Model() {
    const auto sums = std::make_shared<simd::AlignedArray<float>>(sampler_->TakeSums());
    const std::span<float> counts = *sums;
    const auto averaged = static_cast<float>(Averaged());
    job_.pool.ForRanges(counts.size(), 1 << 18,
                        [counts, averaged](size_t i) { counts[i] /= averaged; });
    for (const auto [term, topic, tokens] : job_.seed_prior) {
      float& count = counts[size_t{term} * options_.topics + topic];
      count = std::max(count - static_cast<float>(Whole(tokens)), 0.0F);
    }
    for (size_t i = 0; job_.base != nullptr && i < job_.base->counts.size(); ++i) {
      const float exact = job_.base->counts[i];
      counts[i] = std::max(counts[i] - static_cast<float>(Whole(exact)), 0.0F) + exact;
    }
    job_.NumberBySize(counts, priors_.alpha);
    return {.topics = options_.topics,
            .terms = job_.corpus.terms(),
            .updates = sweeps_,
            .eta = priors_.eta,
            .alpha = priors_.alpha,
            .counts = counts,
            .storage = sums};
  }

  const TrainingJob& job_;
  const TrainOptions& options_;
  double tokens_;  // The tokens of all ranks.
  std::unique_ptr<Sampler> sampler_;
  Priors priors_;
  CheckpointStore& checkpoints_;
  RunLength length_;
  uint32_t sweeps_ = 0;
  bool is_summing_ = false;  // During the last sweeps, when no checkpoint is written.
  double log_likelihood_ = 0;
  Clock::time_point next_measure_;
};

}  // namespace

formats::TopicModel Train(const TrainingJob& job, MakeSampler make_sampler,
                          CheckpointStore& checkpoints, const FindFirstTopics& find_start) {
  return Trainer(job, make_sampler, checkpoints, find_start).Run();
}

}  // namespace latent::lda::gibbs
