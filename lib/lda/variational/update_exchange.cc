#include "lib/lda/variational/update_exchange.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "formats/bytes.h"
#include "lib/lda/variational/term_set.h"

namespace latent::lda {
namespace {

// Ranks that pool their fitted documents exchange little, but each makes the whole M-step. Summing
// rows costs the same for any number of documents, and a row about as much as eight entries do.
bool IsPoolingCheaper(const TrainingJob& job) {
  if (job.ranks.size() == 1 || job.options.schedule == Schedule::kBatch) return false;
  const double others = job.entries * (job.ranks.size() - 1) / job.ranks.size();
  return others / BatchesPerPass(job.options, job.documents) < 8.0 * job.corpus.terms();
}

}  // namespace

UpdateExchange::UpdateExchange(OnlineModel& model, MinibatchDealer& dealer,
                               TrainingMonitor& monitor)
    : model_(model),
      job_(model.job()),
      row_size_(RowSize(job_.options.topics)),
      pools_documents_(IsPoolingCheaper(job_)),
      runner_(job_, dealer, monitor, pools_documents_) {}

void UpdateExchange::AddTokens(SufficientStats& stats) {
  if (job_.options.schedule == Schedule::kBatch) return AddWholePass(stats);
  if (job_.ranks.size() > 1 && !pools_documents_) return AddSummedRows(stats);
  // Every rank makes the whole M-step, straight into the model.
  const uint64_t documents = runner_.FitNext(model_.view());
  runner_.MStep(model_.RowStep(documents), model_.rows().data(), stats, model_.row_of_term());
}

// A whole pass goes into a table like the model's, which is then summed.
void UpdateExchange::AddWholePass(SufficientStats& stats) {
  if (rows_.size() == 0) rows_ = simd::AlignedArray<float>(model_.rows().size());
  for (uint64_t left = BatchesPerPass(job_.options, job_.documents); left > 0; --left) {
    runner_.FitNext(model_.view());
    runner_.MStep(1, rows_.data(), stats, model_.row_of_term());
  }
  job_.ranks.Sum(rows_);
  job_.ranks.Sum(stats.tokens);
  stats.documents = job_.documents;
  AddScaled(rows_, model_.RowStep(job_.documents), model_.rows().data());
  std::fill(rows_.begin(), rows_.end(), 0.0F);
}

// Each rank makes the M-step of its own documents, into a row for each word that any of them has.
void UpdateExchange::AddSummedRows(SufficientStats& stats) {
  const uint64_t documents = runner_.FitNext(model_.view());
  NumberRows();
  runner_.MStep(1, rows_.data(), stats, row_of_term_);
  job_.ranks.Sum({rows_.data(), terms_.size() * row_size_});
  job_.ranks.Sum(stats.tokens);
  stats.documents = documents;
  const float step = model_.RowStep(documents);
  job_.pool.ForRanges(terms_.size(), 1024, [&](size_t i) {
    const std::span<float> row(&rows_[i * row_size_], row_size_);
    AddScaled(row, step, model_.Row(terms_[i]));
    std::fill(row.begin(), row.end(), 0.0F);
  });
}

void UpdateExchange::NumberRows() {
  TermSet named(job_.corpus.terms());
  for (const uint32_t term : runner_.terms()) named.Add(term);
  for (const std::string_view bytes :
       job_.ranks.Gather(formats::AsBytes(named.words()), parallel::Ranks::Audience::kAll)) {
    named.Add(formats::AsArray<uint64_t>(bytes));
  }
  terms_.clear();
  row_of_term_.resize(job_.corpus.terms());
  named.Drain([&](uint32_t term) {
    row_of_term_[term] = terms_.size();
    terms_.push_back(term);
  });
  rows_.Reserve(terms_.size() * row_size_);
}

}  // namespace latent::lda
