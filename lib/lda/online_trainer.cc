#include "lib/lda/online_trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "lib/lda/kernels.h"
#include "lib/lda/minibatch.h"
#include "lib/lda/topic_counts.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

enum Stream { kFirstCounts, kDocumentOrder };

// Asks for a row that is about to be used, which is seldom in this core's cache.
void Prefetch(const float* row, size_t topics) {
  constexpr size_t kFloatsPerLine = 16;
  constexpr size_t kLongest = 128;  // The hardware follows a longer row by itself.
  for (size_t k = 0; k < std::min(topics, kLongest); k += kFloatsPerLine) {
    __builtin_prefetch(row + k);
  }
}

class OnlineTrainer {
 public:
  OnlineTrainer(const data::Corpus& corpus, const TrainOptions& options, parallel::ThreadPool& pool)
      : options_(options),
        corpus_(corpus),
        row_size_(RowSize(options.topics)),
        pool_(pool),
        dealer_(corpus, BatchesPerPass(options, corpus.documents()),
                Random(options.seed).Fork(kDocumentOrder)),
        counts_(corpus.term_totals(), options.topics, options.eta,
                Random(options.seed).Fork(kFirstCounts), pool),
        alpha_(row_size_),
        workers_(pool.size()) {
    std::fill_n(alpha_.data(), options.topics, static_cast<float>(options.alpha));
    for (Worker& worker : workers_) worker.scratch.Reserve(ScratchSize(options.topics));
    dealer_.Next(next_batch_);
  }

  // Learns from the next minibatch, and returns its number of documents.
  size_t Update() {
    std::swap(batch_, next_batch_);
    FitDocuments();
    UpdateWords();
    ++updates_;
    return batch_.documents.size();
  }

  formats::TopicModel IntoModel() && {
    formats::TopicModel model = std::move(counts_).IntoModel(corpus_.term_totals(), pool_);
    model.documents = corpus_.documents();
    model.updates = updates_;
    model.alpha.assign(alpha_.data(), alpha_.data() + options_.topics);
    return model;
  }

 private:
  struct alignas(64) Worker {
    std::vector<Pairing> pairings;
    simd::AlignedArray<float> scratch;
  };

  float* MixOf(size_t document) { return mixes_.data() + document * row_size_; }

  // The E-step. Dealing the next minibatch is serial work, so it runs beside it as one more task.
  void FitDocuments() {
    const Lists<data::TermWeight>& documents = batch_.documents;
    mixes_.Reserve(documents.size() * row_size_);
    normalisers_.resize(documents.items.size());
    pool_.For(1 + documents.runs(), [&](size_t task, int worker) {
      if (task == 0) return dealer_.Next(next_batch_);
      for (size_t i = documents.run_starts[task - 1]; i < documents.run_starts[task]; ++i) {
        FitOne(i, workers_[worker]);
      }
    });
  }

  void FitOne(size_t document, Worker& worker) {
    const std::span<const data::TermWeight> terms = batch_.documents[document];
    worker.pairings.resize(std::max(worker.pairings.size(), terms.size()));
    const std::span<Pairing> pairings(worker.pairings.data(), terms.size());
    for (size_t i = 0; i < terms.size(); ++i) {
      pairings[i] = {.word = counts_.Row(terms[i].term), .weight = terms[i].weight};
      Prefetch(pairings[i].word, options_.topics);
    }
    const FitLimits limits{options_.iterations, static_cast<float>(options_.gamma_threshold)};
    FitDocument(counts_.scale(), alpha_.data(), limits, pairings, MixOf(document),
                worker.scratch.data());
    float* normalisers = &normalisers_[batch_.documents.starts[document]];
    for (const Pairing& pairing : pairings) *normalisers++ = pairing.normaliser;
  }

  // The minibatch stands in for the whole corpus, with a weight that falls as training goes on.
  TopicCounts::Blend NextBlend() const {
    constexpr double kLeastKept = 1e-6;
    const double weight = std::pow(options_.offset + updates_, -options_.decay);
    return {.keep = std::max(1 - weight, kLeastKept),
            .gain = weight * corpus_.documents() / batch_.documents.size()};
  }

  // The M-step, which touches only the rows of the minibatch's words.
  void UpdateWords() {
    const Lists<Occurrence>& words = batch_.occurrences;
    const TopicCounts::Blend blend = NextBlend();
    const float step = counts_.RowStep(blend);
    run_tokens_.Reserve(words.runs() * row_size_);
    pool_.For(words.runs(), [&](size_t run, int worker) {
      float* tokens = run_tokens_.data() + run * row_size_;
      std::fill_n(tokens, row_size_, 0.0F);
      for (size_t i = words.run_starts[run], end = words.run_starts[run + 1]; i < end; ++i) {
        if (i + 2 < end) Prefetch(counts_.Row(batch_.terms[i + 2]), options_.topics);
        UpdateOne(i, step, tokens, workers_[worker]);
      }
    });

    std::vector<double> tokens(options_.topics);
    for (size_t run = 0; run < words.runs(); ++run) {
      for (size_t k = 0; k < tokens.size(); ++k) tokens[k] += run_tokens_[run * row_size_ + k];
    }
    counts_.FinishUpdate(blend, tokens, pool_);
  }

  void UpdateOne(size_t word, float step, float* tokens, Worker& worker) {
    const std::span<const Occurrence> occurrences = batch_.occurrences[word];
    float* row = counts_.Row(batch_.terms[word]);
    worker.pairings.resize(std::max(worker.pairings.size(), occurrences.size()));
    const std::span<Pairing> pairings(worker.pairings.data(), occurrences.size());
    for (size_t i = 0; i < occurrences.size(); ++i) {
      const Occurrence& at = occurrences[i];
      pairings[i] = {row, MixOf(at.document), at.weight, normalisers_[at.entry]};
    }
    UpdateWord(counts_.scale(), pairings, step, row, tokens, worker.scratch.data());
  }

  TrainOptions options_;
  const data::Corpus& corpus_;
  size_t row_size_;
  parallel::ThreadPool& pool_;
  MinibatchDealer dealer_;
  TopicCounts counts_;
  simd::AlignedArray<float> alpha_;
  std::vector<Worker> workers_;
  uint64_t updates_ = 0;

  Minibatch batch_;
  Minibatch next_batch_;
  simd::AlignedArray<float> mixes_;       // The E-step's row for each document,
  std::vector<float> normalisers_;        // and its number for each entry.
  simd::AlignedArray<float> run_tokens_;  // The M-step's row for each run of words.
};

void RequireTrainingMemory(const data::Corpus& corpus, const TrainOptions& options) {
  constexpr double kBytesPerEntry = 2 * (sizeof(data::TermWeight) + sizeof(Occurrence)) + 4;
  const double documents = std::min<uint64_t>(options.chunksize, corpus.documents());
  const double entries = documents / corpus.documents() * corpus.entries();
  const double rows = corpus.terms() + documents + entries / kItemsPerRun;
  parallel::RequireMemory(
      rows * RowSize(options.topics) * sizeof(float) + entries * kBytesPerEntry,
      fmt::format("training {} topics on minibatches of {} documents", options.topics, documents));
}

}  // namespace

formats::TopicModel TrainOnline(const data::Corpus& corpus, const TrainOptions& options,
                                parallel::ThreadPool& pool, data::Observer& observer) {
  const TrainOptions chosen = WithDefaults(options, corpus.documents());
  const uint64_t batches = BatchesPerPass(chosen, corpus.documents());
  observer.Note(fmt::format("{} documents, {} terms; --passes {} --chunksize {} --alpha {:g}",
                            corpus.documents(), corpus.terms(), chosen.passes, chosen.chunksize,
                            chosen.alpha));
  RequireTrainingMemory(corpus, chosen);

  OnlineTrainer trainer(corpus, chosen, pool);
  const uint64_t updates = chosen.passes * batches;
  uint64_t done = 0;
  for (uint64_t update = 0; update < updates; ++update) {
    done += trainer.Update();
    observer.Advance({.phase = "training",
                      .done = done,
                      .unit = "documents",
                      .fraction = (update + 1.0) / updates,
                      .detail = fmt::format("pass {} of {}", update / batches + 1, chosen.passes)});
  }
  return std::move(trainer).IntoModel();
}

}  // namespace latent::lda
