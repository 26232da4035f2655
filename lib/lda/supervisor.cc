#include "lib/lda/supervisor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/io/output.h"

namespace latent::lda {
namespace {

// Training has converged if its last quarter lowered the perplexity by less than this.
constexpr double kSettledFall = 0.05;

std::vector<std::vector<data::TermWeight>> SampleOf(const data::Corpus& corpus) {
  constexpr uint64_t kEntries = 16'384;
  constexpr uint64_t kFewest = 16;
  const uint64_t wanted = std::max(kEntries * corpus.documents() / corpus.entries(), kFewest);
  std::vector<std::vector<data::TermWeight>> sample(std::min(wanted, corpus.documents()));
  data::Corpus::Block block;
  for (size_t i = 0; i < sample.size(); ++i) {
    const uint64_t index = i * corpus.documents() / sample.size();
    corpus.ReadBlock(index / data::Corpus::kBlockDocuments, block);
    const auto terms = block.documents()[index % data::Corpus::kBlockDocuments].terms;
    sample[i].assign(terms.begin(), terms.end());
  }
  return sample;
}

uint32_t ChecksumOf(const data::Corpus& corpus) {
  uint32_t checksum = 0;
  data::Corpus::Block block;
  for (size_t i = 0; i < corpus.blocks(); ++i) {
    corpus.ReadBlock(i, block);
    for (const data::Document& document : block.documents()) {
      checksum = formats::Checksum(formats::AsBytes(document.terms), checksum);
    }
  }
  return checksum;
}

}  // namespace

Supervisor::Supervisor(OnlineModel& model, const data::Corpus& corpus, data::Observer& observer)
    : model_(model),
      options_(model.options()),
      observer_(observer),
      corpus_documents_(corpus.documents()),
      sample_(SampleOf(corpus)) {
  if (options_.checkpoint.empty()) return;
  run_ =
      fmt::format("{} documents={} corpus={} start={}", Fingerprint(options_), corpus.documents(),
                  ChecksumOf(corpus), formats::Checksum(formats::AsBytes(model.Save().rows)));
  if (std::filesystem::exists(options_.checkpoint)) Resume();
}

void Supervisor::Resume() {
  const io::MappedFile file = data::OpenBinary(options_.checkpoint, formats::kLdaCheckpoint);
  const formats::LdaCheckpoint checkpoint = data::InFile(file.name(), [&] {
    return formats::ParseLdaCheckpoint(file.bytes(), run_, options_.topics,
                                       model_.Save().rows.size());
  });
  model_.Restore(checkpoint);
  earlier_perplexity_ = checkpoint.head.earlier_perplexity;
  const double share = 1.0 * model_.updates() / TotalUpdates(options_, corpus_documents_);
  documents_done_ = share * options_.passes * corpus_documents_;
  observer_.Note(fmt::format("resuming from {} after update {}", file.name(), model_.updates()));
}

void Supervisor::WriteCheckpoint() {
  formats::LdaCheckpoint checkpoint = model_.Save();
  checkpoint.run = run_;
  checkpoint.head.earlier_perplexity = earlier_perplexity_;
  io::Output output(options_.checkpoint);
  formats::WriteLdaCheckpoint(checkpoint, output.sink());
  output.Commit();
  last_checkpoint_ = Clock::now();
}

void Supervisor::AfterMinibatch(size_t documents) {
  const uint64_t pass = documents_done_ / corpus_documents_ + 1;
  documents_done_ += documents;
  observer_.Advance({.phase = "training",
                     .done = documents_done_,
                     .unit = "documents",
                     .fraction = 1.0 * documents_done_ / corpus_documents_ / options_.passes,
                     .detail = fmt::format("pass {} of {}", pass, options_.passes)});
}

void Supervisor::AfterUpdate() {
  const uint64_t total = model_.updates() + model_.updates_left();
  if (model_.updates() == total * 3 / 4) earlier_perplexity_ = Perplexity();
  if (options_.eval_every > 0 && model_.updates() % options_.eval_every == 0) {
    observer_.Note(fmt::format("update {} of {}: perplexity {:.1f} on {} training documents",
                               model_.updates(), total, Perplexity(), sample_.size()));
  }
  const std::chrono::duration<double> unsaved = Clock::now() - last_checkpoint_;
  if (!options_.checkpoint.empty() && unsaved.count() >= options_.checkpoint_seconds) {
    WriteCheckpoint();
  }
}

void Supervisor::WarnUnlessConverged() {
  constexpr uint64_t kTooFewToJudge = 10;
  if (options_.topics == 1) return;
  const double fall = 1 - Perplexity() / earlier_perplexity_;
  const char* remedy = options_.schedule == Schedule::kBatch
                           ? "raise --passes"
                           : "raise --passes or lower --chunksize";
  if (model_.updates() < kTooFewToJudge) {
    observer_.Warn(fmt::format("training has not converged: {} updates are too few; {}",
                               model_.updates(), remedy));
  } else if (fall > kSettledFall) {
    observer_.Warn(fmt::format(
        "training has not converged: perplexity fell by {:.0f}% in its last quarter; {}",
        100 * fall, remedy));
  }
}

// How well each token of the sample is predicted from the rest of its document. The fit leaves
// that in the token's normaliser.
double Supervisor::Perplexity() {
  constexpr FitLimits kLimits{.sweeps = 8, .threshold = 0};
  const TopicView view = model_.view();
  const double alpha_sum = std::accumulate(view.alpha, view.alpha + options_.topics, 0.0);
  simd::AlignedArray<float> mix(RowSize(options_.topics));
  double log_likelihood = 0;
  double tokens = 0;
  for (const std::vector<data::TermWeight>& terms : sample_) {
    double length = 0;
    for (const data::TermWeight& entry : terms) length += entry.weight;
    for (const Pairing& pairing : fitter_.Fit(view, kLimits, terms, mix.data())) {
      const double token = std::clamp(pairing.weight, kSmallestToken, 1.0F);
      const double rest = alpha_sum + std::max(length - token, 0.0);
      log_likelihood += pairing.weight * std::log(pairing.normaliser * token / rest);
    }
    tokens += length;
  }
  return std::exp(-log_likelihood / tokens);
}

}  // namespace latent::lda
