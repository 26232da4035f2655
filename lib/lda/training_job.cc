#include "lib/lda/training_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

// The start makes about a hundred passes over its sample, so a large corpus lends it only a part.
// Its time grows with the square of the topics.
double StartShare(const TrainingJob& job, Start start) {
  constexpr uint32_t kMaxTopics = 200;
  constexpr double kMaxDocuments = 100'000;
  if (const formats::TopicModel* init = job.options.init)
    return std::clamp(1.0 * init->documents / job.documents, 0.01, 1.0);
  const bool is_usual =
      job.until_settled && job.options.topics <= std::min<uint64_t>(kMaxTopics, job.documents / 2);
  if (job.base != nullptr || job.options.topics == 1 || start == Start::kRandom ||
      (start == Start::kDefault && !is_usual)) {
    return 0;
  }
  const double entries = std::clamp(job.entries / 8, 1e6, 4e6);
  const double wanted = std::max(entries / job.entries, 4.0 * job.options.topics / job.documents);
  return std::min({1.0, wanted, kMaxDocuments / job.documents});
}

}  // namespace

std::vector<double> SumTermTotals(const Corpus& partition, parallel::Ranks& ranks) {
  std::vector<double> totals(partition.term_totals().begin(), partition.term_totals().end());
  ranks.Sum(totals);
  return totals;
}

// A round of Gibbs sampling waits for all its threads, so those without a CPU would only delay it.
TrainingJob::TrainingJob(const Corpus& partition, const TrainOptions& given, data::Context& context,
                         const formats::TopicModel* base_model, parallel::Ranks& all_ranks)
    : pool(context.pool(given.algorithm == Algorithm::kGibbs ? parallel::UsableCpus()
                                                             : context.threads)),
      observer(context.observer()),
      resources(context),
      ranks(all_ranks),
      corpus(partition),
      base(base_model),
      documents(static_cast<uint64_t>(ranks.SumOf(static_cast<double>(partition.documents())))),
      entries(ranks.SumOf(static_cast<double>(partition.entries()))),
      term_totals(SumTermTotals(partition, ranks)),
      token_weight(std::min(1.0, tokens() / entries)),
      options(WithDefaults(given, documents)),
      until_settled((given.algorithm == Algorithm::kGibbs ? given.sweeps : given.passes) == 0) {
  // With less, there could be a minibatch to which no rank brings a document.
  options.chunksize = std::max<uint32_t>(options.chunksize, ranks.size());
  fingerprint = Fingerprint(options);  // Stored checkpoints have the default priors unscaled.
  if (given.start != Start::kDefault)
    fingerprint += fmt::format(" first={}", static_cast<int>(given.start));
  if (given.eta == 0) options.eta = std::max(options.eta * token_weight, kMinPrior);
  if (given.alpha.empty()) {
    // In all, it weighs at most a twentieth of a typical document.
    const double most = tokens() / documents / 20 / options.topics;
    for (float& alpha : options.alpha)
      alpha = std::max(std::min(alpha * token_weight, most), kMinPrior);
  }
  start_share = StartShare(*this, given.start);
}

double TrainingJob::tokens() const { return std::reduce(term_totals.begin(), term_totals.end()); }

double TrainingJob::PriorTokens(std::span<const float> alpha, double eta) const {
  const double terms = term_totals.size() - std::ranges::count(term_totals, 0.0);
  return std::max(std::accumulate(alpha.begin(), alpha.end(), 0.0) * documents,
                  eta * terms * options.topics);
}

void TrainingJob::NumberBySize(std::span<float> counts, std::vector<float>& alpha) const {
  constexpr size_t kRanges = 64;
  const size_t topics = options.topics;
  if (base != nullptr || options.init != nullptr ||
      std::ranges::count(options.alpha, options.alpha[0]) < std::ssize(alpha))
    return;
  const auto for_rows = [&](const auto& visit) {
    pool.For(kRanges, [&](size_t range, int /*worker*/) {
      const size_t terms = counts.size() / topics;
      for (size_t term = terms * range / kRanges; term < terms * (range + 1) / kRanges; ++term)
        visit(range, &counts[term * topics]);
    });
  };
  const size_t stride = topics + 16;  // No two ranges share a cache line.
  std::vector<double> sizes(kRanges * stride);
  for_rows([&](size_t range, const float* row) {
    for (size_t k = 0; k < topics; ++k) sizes[range * stride + k] += row[k];
  });
  for (size_t i = stride; i < sizes.size(); ++i) sizes[i % stride] += sizes[i];
  std::vector<uint32_t> order(topics);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order.begin() + seeded_topics, order.end(), std::greater(),
                           [&](uint32_t k) { return sizes[k]; });

  std::vector<float> copies(kRanges * stride);
  const auto reorder = [&](size_t range, float* row) {
    const float* copy = std::copy_n(row, topics, &copies[range * stride]) - topics;
    for (size_t k = 0; k < topics; ++k) row[k] = copy[order[k]];
  };
  for_rows(reorder);
  reorder(0, alpha.data());
}

void TrainingJob::NoteTraffic(uint64_t bytes_before, double steps, std::string_view step) const {
  if (ranks.size() == 1) return;
  const auto bytes = static_cast<double>(ranks.bytes_exchanged() - bytes_before);
  observer.Note(fmt::format("{} ranks exchanged {:.3g} MB for each {}", ranks.size(),
                            bytes / std::max(steps, 1.0) / 1e6, step));
}

}  // namespace latent::lda
