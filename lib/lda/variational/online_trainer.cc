#include "lib/lda/variational/online_trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "lib/lda/variational/async_trainer.h"
#include "lib/lda/variational/minibatch.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/online_model.h"
#include "lib/lda/variational/shared_rows.h"
#include "lib/lda/variational/supervisor.h"
#include "lib/parallel/pipeline.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

// Ranks that pool their fitted documents exchange little, but each makes the whole M-step. Summing
// rows costs the same for any number of documents, and a row about as much as eight entries do.
bool PoolsDocuments(const TrainingJob& job) {
  const double entries = job.ranks.SumOf(static_cast<double>(job.corpus.entries()));
  const double others = entries * (job.ranks.size() - 1) / job.ranks.size();
  return job.ranks.size() > 1 && job.options.schedule == Schedule::kOnline &&
         others / BatchesPerPass(job.options, job.documents) < 8.0 * job.corpus.terms();
}

// Puts all the threads to work on one minibatch after another.
class Team {
 public:
  Team(const TrainingJob& job, OnlineModel& model, MinibatchDealer& dealer, Supervisor& supervisor)
      : job_(job),
        model_(model),
        dealer_(dealer),
        supervisor_(supervisor),
        pools_documents_(PoolsDocuments(job)),
        indexer_(job.corpus.terms()),
        fitters_(job.pool.size()) {
    DealNext();
    if (job.options.schedule == Schedule::kBatch) {
      pass_tokens_ = simd::AlignedArray<float>(job.corpus.terms() * RowSize(job.options.topics));
    } else if (job.ranks.size() > 1 && !pools_documents_) {
      shared_rows_.emplace(job);
    }
  }

  void Update() {
    UpdateTotals totals(job_.options.topics);
    totals.documents =
        job_.options.schedule == Schedule::kBatch ? AddPass(totals) : AddMinibatch(totals);
    if (!pools_documents_) job_.ranks.Sum(totals.tokens);
    job_.ranks.Sum(totals.due_to_alpha);
    totals.exposure = job_.ranks.SumOf(totals.exposure);
    model_.FinishUpdate(totals, job_.pool);
  }

 private:
  // These return their number of documents, on all ranks. This touches only the minibatch's words.
  uint64_t AddMinibatch(UpdateTotals& totals) {
    const uint64_t documents = FitNext();
    const float step = model_.RowStep(documents);
    if (shared_rows_) {
      shared_rows_->Open(batch_.terms);
      ShareWords(batch_, 1, shared_rows_->rows(), shared_rows_->row_of_term(), totals);
      shared_rows_->AddTo(model_, step);
    } else {
      if (pools_documents_) fit_.Gather(job_.ranks, indexer_, pooled_);
      ShareWords(pools_documents_ ? pooled_ : batch_, step, model_.Row(0), {}, totals);
    }
    return documents;
  }

  uint64_t AddPass(UpdateTotals& totals) {
    for (uint64_t left = BatchesPerPass(job_.options, job_.documents); left > 0; --left) {
      FitNext();
      ShareWords(batch_, 1, pass_tokens_.data(), {}, totals);
    }
    job_.ranks.Sum(pass_tokens_);
    AddScaled(pass_tokens_, model_.RowStep(job_.documents), model_.Row(0));
    std::fill(pass_tokens_.begin(), pass_tokens_.end(), 0.0F);
    return job_.documents;
  }

  void DealNext() {
    dealer_.Next(next_batch_);
    if (!pools_documents_) indexer_.Index(next_batch_);
  }

  // Waking a thread on a busy machine takes longer than a tiny minibatch does.
  parallel::ThreadPool& Pool() {
    constexpr size_t kLeastCells = 1 << 16;
    const size_t cells = batch_.documents.items.size() * RowSize(job_.options.topics);
    return cells >= kLeastCells ? job_.pool : alone_;
  }

  // The E-step. Dealing the next minibatch is serial work, so it runs beside that as one more task.
  uint64_t FitNext() {
    std::swap(batch_, next_batch_);
    fit_.Start(batch_, model_.view(), job_.options);
    Pool().For(1 + batch_.documents.runs(), [&](size_t task, int worker) {
      if (task == 0) return DealNext();
      fit_.FitDocuments(task - 1, fitters_[worker]);
    });
    const auto documents =
        static_cast<uint64_t>(job_.ranks.SumOf(static_cast<double>(batch_.documents.size())));
    supervisor_.AfterMinibatch(documents);
    return documents;
  }

  void ShareWords(const Minibatch& batch, float step, float* rows,
                  std::span<const uint32_t> row_of_term, UpdateTotals& totals) {
    Pool().For(batch.occurrences.runs(), [&](size_t run, int worker) {
      fit_.ShareWords(run, step, rows, fitters_[worker], row_of_term);
    });
    fit_.AddTo(totals);
  }

  const TrainingJob& job_;
  OnlineModel& model_;
  MinibatchDealer& dealer_;
  Supervisor& supervisor_;
  bool pools_documents_;
  WordIndexer indexer_;
  parallel::ThreadPool alone_{1};
  std::vector<Fitter> fitters_;
  Minibatch batch_;
  Minibatch next_batch_;
  Minibatch pooled_;
  MinibatchFit fit_;
  simd::AlignedArray<float> pass_tokens_;  // Zero between passes.
  std::optional<SharedRows> shared_rows_;
};

void RequireTrainingMemory(const TrainingJob& job) {
  const TrainOptions& options = job.options;
  constexpr double kBytesPerEntry = 2 * (sizeof(data::TermWeight) + sizeof(Occurrence)) + 4;
  const double row = RowSize(options.topics) * sizeof(float);
  const double terms = job.corpus.terms();
  const double documents = std::min<uint64_t>(options.chunksize, job.documents);
  const double entries = documents / job.documents * job.corpus.entries();
  double work = (documents + entries / kItemsPerRun) * row + entries * kBytesPerEntry;
  if (options.schedule == Schedule::kBatch || job.ranks.size() > 1) work += terms * row;
  if (options.schedule == Schedule::kAsync) {
    work = (work + 2 * std::min(terms, entries) * row) * parallel::PipelineDepth(job.pool);
  }
  parallel::RequireMemory(
      terms * row + work,
      fmt::format("training {} topics on minibatches of {} documents", options.topics, documents));
}

}  // namespace

formats::TopicModel TrainOnline(const TrainingJob& job) {
  const TrainOptions& options = job.options;
  job.observer.Note(fmt::format("{} documents, {} terms; --passes {} --chunksize {}", job.documents,
                                job.corpus.terms(), options.passes, options.chunksize));
  RequireTrainingMemory(job);

  OnlineModel model(job);
  Supervisor supervisor(model, job);
  MinibatchDealer dealer(job.corpus, BatchesPerPass(options, job.documents),
                         simd::Random(options.seed + job.ranks.rank()).Fork(kDocumentOrderStream));
  dealer.Skip(model.updates() * BatchesPerUpdate(options, job.documents));
  const uint64_t first_bytes = job.ranks.bytes_exchanged();
  const uint64_t updates = model.updates_left();
  if (options.schedule == Schedule::kAsync) {
    WordIndexer indexer(job.corpus.terms());
    TrainAsynchronously(model, dealer, indexer, supervisor, job.pool);
  } else {
    for (Team team(job, model, dealer, supervisor); model.updates_left() > 0;) {
      team.Update();
      supervisor.AfterUpdate();
    }
  }
  job.NoteTraffic(first_bytes, updates, "update");
  supervisor.WarnUnlessConverged();
  return std::move(model).IntoModel(job.pool);
}

}  // namespace latent::lda
