#include "lib/lda/variational/online_trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lib/lda/variational/async_trainer.h"
#include "lib/lda/variational/minibatch.h"
#include "lib/lda/variational/minibatch_fit.h"
#include "lib/lda/variational/online_model.h"
#include "lib/lda/variational/training_monitor.h"
#include "lib/lda/variational/update_exchange.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

void RequireTrainingMemory(const TrainingJob& job) {
  const TrainOptions& options = job.options;
  constexpr double kBytesPerEntry = 2 * (sizeof(TermWeight) + sizeof(Occurrence)) + 4;
  const double row = RowSize(options.topics) * sizeof(float);
  const double terms = job.corpus.terms();
  const double documents = std::min<uint64_t>(options.chunksize, job.documents);
  const double entries = documents / job.documents * job.corpus.entries();
  double work = (documents + entries / kItemsPerRun) * row + entries * kBytesPerEntry;
  if (options.schedule == Schedule::kBatch || job.ranks.size() > 1) work += terms * row;
  if (job.base != nullptr) work += (terms - std::ranges::count(job.term_totals, 0.0)) * row;
  if (options.schedule == Schedule::kAsync) {
    work = (work + 2 * std::min(terms, entries) * row) * parallel::PipelineDepth(job.pool);
  }
  job.resources.RequireRoomFor(
      terms * row + work,
      fmt::format("training {} topics on minibatches of {} documents", options.topics, documents));
}

}  // namespace

formats::TopicModel TrainOnline(const TrainingJob& job, CheckpointStore& checkpoints,
                                const FindFirstTopics& find_start) {
  const TrainOptions& options = job.options;
  RequireTrainingMemory(job);

  OnlineModel model(job);
  TrainingMonitor monitor(model, checkpoints);
  if (find_start && model.updates() == 0) model.StartFrom(find_start());
  MinibatchDealer dealer(job.corpus, BatchesPerPass(options, job.documents),
                         simd::Random(options.seed + job.ranks.rank()).Fork(kDocumentOrderStream));
  dealer.Skip(model.updates() * BatchesPerUpdate(options, job.documents));
  const uint64_t first_bytes = job.ranks.bytes_exchanged();
  const uint64_t first_update = model.updates();
  if (options.schedule == Schedule::kAsync) {
    do {
      TrainAsynchronously(model, dealer, monitor);
    } while (monitor.GrowUnlessSettled());
  } else {
    UpdateExchange exchange(model, dealer, monitor);
    while (monitor.updates_left() > 0 || monitor.GrowUnlessSettled()) {
      SufficientStats stats(options.topics);
      exchange.AddTokens(stats);
      job.ranks.Sum(stats.pair_outcomes);
      model.FinishUpdate(stats, job.pool);
      monitor.AfterUpdate();
    }
  }
  job.NoteTraffic(first_bytes, model.updates() - first_update, "update");
  return std::move(model).IntoModel(job.pool);
}

}  // namespace latent::lda
