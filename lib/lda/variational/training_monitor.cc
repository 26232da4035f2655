#include "lib/lda/variational/training_monitor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace latent::lda {
namespace {

std::vector<std::vector<TermWeight>> SampleOf(const Corpus& corpus) {
  constexpr uint64_t kEntries = 16'384;
  constexpr uint64_t kFewest = 16;
  if (corpus.documents() == 0) return {};
  const uint64_t wanted = std::max(kEntries * corpus.documents() / corpus.entries(), kFewest);
  std::vector<std::vector<TermWeight>> sample(std::min(wanted, corpus.documents()));
  Corpus::Block block;
  for (size_t i = 0; i < sample.size(); ++i) {
    const uint64_t index = i * corpus.documents() / sample.size();
    corpus.ReadBlock(index / Corpus::kBlockDocuments, block);
    const auto terms = block.documents()[index % Corpus::kBlockDocuments].terms;
    sample[i].assign(terms.begin(), terms.end());
  }
  return sample;
}

}  // namespace

TrainingMonitor::TrainingMonitor(OnlineModel& model, const TrainingJob& job,
                                 CheckpointStore& checkpoints)
    : model_(model),
      job_(job),
      options_(job.options),
      checkpoints_(checkpoints),
      sample_(SampleOf(job.corpus)) {
  const formats::LdaCheckpoint::Sizes sizes{
      .alpha = options_.topics, .totals = options_.topics, .rows = model.Save().rows.size()};
  checkpoints_.Resume(sizes, model.Save().rows, [&](const formats::LdaCheckpoint& saved) {
    model_.Restore(saved);
    earlier_perplexity_ = saved.head.earlier_perplexity;
    const double share = 1.0 * model_.updates() / TotalUpdates(options_, job.documents);
    documents_done_ = share * options_.passes * job.documents;
  });
}

void TrainingMonitor::AfterMinibatch(size_t documents) {
  const uint64_t pass = documents_done_ / job_.documents + 1;
  documents_done_ += documents;
  job_.observer.Advance({.phase = "training",
                         .done = documents_done_,
                         .unit = "documents",
                         .fraction = 1.0 * documents_done_ / job_.documents / options_.passes,
                         .detail = fmt::format("pass {} of {}", pass, options_.passes)});
}

void TrainingMonitor::AfterUpdate() {
  const uint64_t total = model_.updates() + model_.updates_left();
  if (model_.updates() == total * 3 / 4) earlier_perplexity_ = Perplexity();
  if (options_.eval_every > 0 && model_.updates() % options_.eval_every == 0) {
    job_.observer.Note(fmt::format("update {} of {}: perplexity {:.1f} on a sample of the corpus",
                                   model_.updates(), total, Perplexity()));
  }
  if (!checkpoints_.IsDue()) return;
  formats::LdaCheckpoint state = model_.Save();
  state.head.earlier_perplexity = earlier_perplexity_;
  checkpoints_.Write(state);
}

void TrainingMonitor::WarnUnlessConverged() {
  if (options_.topics == 1) return;
  const auto doubt =
      DoubtAboutConvergence(model_.updates(), "updates", earlier_perplexity_, Perplexity());
  if (!doubt) return;
  const bool by_pass = options_.schedule == Schedule::kBatch;
  job_.observer.Warn(*doubt +
                     (by_pass ? "; raise --passes" : "; raise --passes or lower --chunksize"));
}

// How well each token of the sample is predicted from the rest of its document. The fit leaves
// that in the token's normaliser.
double TrainingMonitor::Perplexity() {
  constexpr FitLimits kLimits{.sweeps = 8, .threshold = 0};
  const TopicView view = model_.view();
  const double alpha_sum = std::accumulate(view.alpha, view.alpha + options_.topics, 0.0);
  simd::AlignedArray<float> mix(RowSize(options_.topics));
  double log_likelihood = 0;
  double tokens = 0;
  for (const std::vector<TermWeight>& terms : sample_) {
    double length = 0;
    for (const TermWeight& entry : terms) length += entry.weight;
    for (const DocTermEntry& pairing : fitter_.Fit(view, kLimits, terms, mix.data())) {
      const double token = std::clamp(pairing.weight, kMinToken, 1.0F);
      const double rest = alpha_sum + std::max(length - token, 0.0);
      log_likelihood += pairing.weight * std::log(pairing.normaliser * token / rest);
    }
    tokens += length;
  }
  return std::exp(-job_.ranks.SumOf(log_likelihood) / job_.ranks.SumOf(tokens));
}

}  // namespace latent::lda
