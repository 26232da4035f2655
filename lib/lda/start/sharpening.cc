#include "lib/lda/start/sharpening.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "lib/lda/start/sharpening_kernels.h"
#include "lib/lda/variational/topic_counts.h"

namespace latent::lda {
namespace {

// The whole sample as one minibatch, which is laid out by word just once.
Minibatch LayOut(const Corpus& sample) {
  constexpr size_t kEntriesPerRun = 2048;
  Minibatch batch{.documents = {.starts = {0}}};
  Lists<TermWeight>& documents = batch.documents;
  documents.items.reserve(sample.entries() + kSharpeningLookahead);
  batch.occurrences.items.reserve(documents.items.capacity());
  sample.ForEach([&](const Document& document) {
    documents.items.insert(documents.items.end(), document.terms.begin(), document.terms.end());
    documents.starts.push_back(documents.items.size());
  });
  WordIndexer(sample.term_totals()).Index(batch);
  documents.DivideIntoRuns(kEntriesPerRun);
  batch.occurrences.DivideIntoRuns(kEntriesPerRun);
  batch.occurrences.items.resize(documents.items.size() + kSharpeningLookahead);
  documents.items.resize(documents.items.size() + kSharpeningLookahead);
  return batch;
}

class Sharpener {
 public:
  Sharpener(const Corpus& sample, std::span<const LentTokens> seed_prior, const TrainingJob& job)
      : job_(job),
        seed_prior_(seed_prior),
        terms_(sample.terms()),
        topics_(job.options.topics),
        stride_(RowSize(topics_)),
        batch_(LayOut(sample)),
        alpha_(stride_),
        counts_(terms_ * stride_),
        probabilities_(terms_ * stride_),
        gammas_(batch_.documents.size() * stride_),
        scratch_(job.pool.size() * (kSharpeningScratchRows + 1) * stride_),
        row_sums_(terms_),
        normalisers_(batch_.documents.items.size()) {
    std::ranges::copy(job.options.alpha, alpha_.begin());
  }

  std::span<float> CountsOf(size_t term) { return {&counts_[term * stride_], topics_}; }

  void MakePass() {
    for (const auto [term, topic, tokens] : seed_prior_) CountsOf(term)[topic] += tokens;
    SetProbabilities();
    const SharpeningTables tables{topics_,
                                  alpha_.data(),
                                  std::accumulate(alpha_.begin(), alpha_.end(), 0.0F) / topics_,
                                  probabilities_.data(),
                                  row_sums_.data(),
                                  gammas_.data(),
                                  normalisers_.data()};
    const Lists<TermWeight>& documents = batch_.documents;
    job_.pool.For(documents.runs(), [&](size_t run, int worker) {
      SweepTwice(tables, documents, documents.run_starts[run], documents.run_starts[run + 1],
                 Scratch(worker));
    });
    // A rank may lack some terms.
    if (batch_.terms.size() < terms_) std::ranges::fill(counts_, 0.0F);
    const Lists<Occurrence>& words = batch_.occurrences;
    job_.pool.For(words.runs(), [&](size_t run, int worker) {
      for (size_t i = words.run_starts[run]; i < words.run_starts[run + 1]; ++i) {
        const uint32_t term = batch_.terms[i];
        Recount(tables, term, words[i], CountsOf(term).data(), Scratch(worker));
      }
    });
    job_.ranks.Sum(counts_);
  }

 private:
  static constexpr size_t kTermsPerTask = 256;

  // A spare row parts those of two workers.
  float* Scratch(int worker) { return &scratch_[worker * (kSharpeningScratchRows + 1) * stride_]; }

  void SetProbabilities() {
    simd::AlignedArray<float> sums(simd::DivideUp(terms_, kTermsPerTask) * stride_);
    job_.pool.For(sums.size() / stride_, [&](size_t task, int /*worker*/) {
      float* sum = &sums[task * stride_];
      for (size_t term = task * kTermsPerTask; term < std::min(terms_, (task + 1) * kTermsPerTask);
           ++term)
        SumRows(topics_, sum, 1, CountsOf(term).data(), sum);
    });
    std::vector<double> totals(stride_, job_.options.eta * terms_);
    for (size_t first = 0; first < sums.size(); first += stride_) {
      for (size_t k = 0; k < topics_; ++k) totals[k] += sums[first + k];
    }
    simd::AlignedArray<float> scales(stride_);
    for (size_t k = 0; k < topics_; ++k) scales[k] = static_cast<float>(1 / totals[k]);
    job_.pool.ForRanges(terms_, kTermsPerTask, [&](size_t term) {
      row_sums_[term] = Smooth(topics_, CountsOf(term).data(), static_cast<float>(job_.options.eta),
                               scales.data(), &probabilities_[term * stride_]);
    });
  }

  const TrainingJob& job_;
  std::span<const LentTokens> seed_prior_;
  size_t terms_;
  size_t topics_;
  size_t stride_;
  Minibatch batch_;
  simd::AlignedArray<float> alpha_;
  simd::AlignedArray<float> counts_;
  simd::AlignedArray<float> probabilities_;
  simd::AlignedArray<float> gammas_;
  simd::AlignedArray<float> scratch_;
  std::vector<float> row_sums_;
  std::vector<float> normalisers_;
};

}  // namespace

void Sharpen(const Corpus& sample, std::span<const LentTokens> seed_prior, int passes,
             const TrainingJob& job, FirstTopics& first) {
  const std::vector<double> totals = SumTermTotals(sample, job.ranks);
  Sharpener sharpener(sample, seed_prior, job);
  for (size_t term = 0; term < totals.size(); ++term)
    AddScaled(first.Row(term), static_cast<float>(totals[term]), sharpener.CountsOf(term).data());
  for (int pass = 1; pass <= passes; ++pass) {
    sharpener.MakePass();
    job.observer.Advance({.phase = "starting",
                          .done = static_cast<uint64_t>(pass),
                          .unit = "passes",
                          .fraction = 1.0 * pass / passes});
  }
  for (size_t term = 0; term < totals.size(); ++term)
    std::ranges::copy(sharpener.CountsOf(term), &first.shares[term * first.topics]);
  first.ScaleRowsToOne();
}

}  // namespace latent::lda
