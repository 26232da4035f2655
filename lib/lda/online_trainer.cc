#include "lib/lda/online_trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "lib/lda/async_trainer.h"
#include "lib/lda/minibatch.h"
#include "lib/lda/minibatch_fit.h"
#include "lib/lda/online_model.h"
#include "lib/lda/supervisor.h"
#include "lib/parallel/pipeline.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

// Puts all the threads to work on one minibatch after another.
class Team {
 public:
  Team(OnlineModel& model, MinibatchDealer& dealer, Supervisor& supervisor,
       parallel::ThreadPool& pool)
      : model_(model),
        dealer_(dealer),
        supervisor_(supervisor),
        pool_(pool),
        fitters_(pool.size()) {
    dealer_.Next(next_batch_);
  }

  // Touches only the rows of the minibatch's words.
  void UpdateFromMinibatch() {
    UpdateTotals totals(model_.options().topics);
    FitNext(model_.RowStep(next_batch_.documents.size()), model_.Row(0), totals);
    model_.FinishUpdate(totals, pool_);
  }

  // `tokens` has a row for each term, and is zero before and after.
  void UpdateFromPass(uint64_t documents, std::span<float> tokens) {
    UpdateTotals totals(model_.options().topics);
    while (totals.documents < documents) FitNext(1, tokens.data(), totals);
    AddScaled(tokens, model_.RowStep(documents), model_.Row(0));
    std::fill(tokens.begin(), tokens.end(), 0.0F);
    model_.FinishUpdate(totals, pool_);
  }

 private:
  // Waking a thread on a busy machine takes longer than a tiny minibatch does.
  bool IsWorthSharing() const {
    constexpr size_t kLeastCells = 1 << 16;
    return batch_.documents.items.size() * RowSize(model_.options().topics) >= kLeastCells;
  }

  // Dealing the next minibatch is serial work, so it runs beside the E-step as one more task.
  void FitNext(float step, float* rows, UpdateTotals& totals) {
    std::swap(batch_, next_batch_);
    fit_.Start(batch_, model_.view(), model_.options());
    parallel::ThreadPool& pool = IsWorthSharing() ? pool_ : alone_;
    pool.For(1 + batch_.documents.runs(), [&](size_t task, int worker) {
      if (task == 0) return dealer_.Next(next_batch_);
      fit_.FitDocuments(task - 1, fitters_[worker]);
    });
    pool.For(batch_.occurrences.runs(),
             [&](size_t run, int worker) { fit_.ShareWords(run, step, rows, fitters_[worker]); });
    fit_.AddTo(totals);
    supervisor_.AfterMinibatch(batch_.documents.size());
  }

  OnlineModel& model_;
  MinibatchDealer& dealer_;
  Supervisor& supervisor_;
  parallel::ThreadPool& pool_;
  parallel::ThreadPool alone_{1};
  std::vector<Fitter> fitters_;
  Minibatch batch_;
  Minibatch next_batch_;
  MinibatchFit fit_;
};

void TrainInStep(const data::Corpus& corpus, OnlineModel& model, MinibatchDealer& dealer,
                 Supervisor& supervisor, parallel::ThreadPool& pool) {
  const bool by_pass = model.options().schedule == Schedule::kBatch;
  simd::AlignedArray<float> pass_tokens;
  if (by_pass)
    pass_tokens = simd::AlignedArray<float>(corpus.terms() * RowSize(model.options().topics));
  Team team(model, dealer, supervisor, pool);
  while (model.updates_left() > 0) {
    if (by_pass) {
      team.UpdateFromPass(corpus.documents(), pass_tokens);
    } else {
      team.UpdateFromMinibatch();
    }
    supervisor.AfterUpdate();
  }
}

void RequireTrainingMemory(const data::Corpus& corpus, const TrainOptions& options,
                           const parallel::ThreadPool& pool) {
  constexpr double kBytesPerEntry = 2 * (sizeof(data::TermWeight) + sizeof(Occurrence)) + 4;
  const double row = RowSize(options.topics) * sizeof(float);
  const double terms = corpus.terms();
  const double documents = std::min<uint64_t>(options.chunksize, corpus.documents());
  const double entries = documents / corpus.documents() * corpus.entries();
  double work = (documents + entries / kItemsPerRun) * row + entries * kBytesPerEntry;
  if (options.schedule == Schedule::kBatch) work += terms * row;
  if (options.schedule == Schedule::kAsync) {
    work = (work + 2 * std::min(terms, entries) * row) * parallel::PipelineDepth(pool);
  }
  parallel::RequireMemory(
      terms * row + work,
      fmt::format("training {} topics on minibatches of {} documents", options.topics, documents));
}

}  // namespace

formats::TopicModel TrainOnline(const data::Corpus& corpus, const TrainOptions& options,
                                parallel::ThreadPool& pool, data::Observer& observer,
                                const formats::TopicModel* base) {
  const uint64_t documents = corpus.documents();
  const TrainOptions chosen = WithDefaults(options, documents);
  observer.Note(fmt::format("{} documents, {} terms; --passes {} --chunksize {}", documents,
                            corpus.terms(), chosen.passes, chosen.chunksize));
  RequireTrainingMemory(corpus, chosen, pool);

  OnlineModel model(corpus, chosen, base, pool);
  Supervisor supervisor(model, corpus, observer);
  MinibatchDealer dealer(corpus, BatchesPerPass(chosen, documents),
                         simd::Random(chosen.seed).Fork(kDocumentOrderStream));
  dealer.Skip(model.updates() * BatchesPerUpdate(chosen, documents));
  if (chosen.schedule == Schedule::kAsync) {
    TrainAsynchronously(model, dealer, supervisor, pool);
  } else {
    TrainInStep(corpus, model, dealer, supervisor, pool);
  }
  supervisor.WarnUnlessConverged();

  formats::TopicModel result = std::move(model).IntoModel(pool);
  observer.Note(fmt::format("{} updates; alpha sums to {:.3g}, eta is {:.3g}", result.updates,
                            std::accumulate(result.alpha.begin(), result.alpha.end(), 0.0),
                            result.eta));
  return result;
}

}  // namespace latent::lda
