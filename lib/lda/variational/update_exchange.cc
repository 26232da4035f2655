#include "lib/lda/variational/update_exchange.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "lib/lda/variational/term_set.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {
namespace {

// Every rank makes the whole M-step, straight into the model. Ranks pool their documents first.
class Direct final : public UpdateExchange {
 public:
  explicit Direct(MinibatchRunner::Scope scope) : scope_(scope) {}

  MinibatchRunner::Scope scope() const override { return scope_; }

  void AddTokens(MinibatchRunner& runner, OnlineModel& model, SufficientStats& stats) override {
    const uint64_t documents = runner.FitNext(model.view());
    runner.MStep(model.RowStep(documents), model.Row(0), stats);
  }

 private:
  MinibatchRunner::Scope scope_;
};

// Each rank makes the M-step of its own documents, into a row for each word that any of them has.
class SummedRows final : public UpdateExchange {
 public:
  explicit SummedRows(const TrainingJob& job)
      : job_(job), row_size_(RowSize(job.options.topics)), row_of_term_(job.corpus.terms()) {}

  MinibatchRunner::Scope scope() const override { return MinibatchRunner::Scope::kOwn; }

  void AddTokens(MinibatchRunner& runner, OnlineModel& model, SufficientStats& stats) override {
    const uint64_t documents = runner.FitNext(model.view());
    NumberRows(runner.terms());
    runner.MStep(1, rows_.data(), stats, row_of_term_);
    job_.ranks.Sum({rows_.data(), terms_.size() * row_size_});
    job_.ranks.Sum(stats.tokens);
    stats.documents = documents;
    const float step = model.RowStep(documents);
    job_.pool.ForRanges(terms_.size(), 1024, [&](size_t i) {
      const std::span<float> row(&rows_[i * row_size_], row_size_);
      AddScaled(row, step, model.Row(terms_[i]));
      std::fill(row.begin(), row.end(), 0.0F);
    });
  }

 private:
  void NumberRows(std::span<const uint32_t> own_terms) {
    TermSet named(row_of_term_.size());
    for (const uint32_t term : own_terms) named.Add(term);
    for (const std::string_view bytes :
         job_.ranks.Gather(formats::AsBytes(named.words()), parallel::Ranks::Audience::kAll)) {
      named.Add(formats::AsArray<uint64_t>(bytes));
    }
    terms_.clear();
    named.Drain([&](uint32_t term) {
      row_of_term_[term] = terms_.size();
      terms_.push_back(term);
    });
    rows_.Reserve(terms_.size() * row_size_);
  }

  const TrainingJob& job_;
  size_t row_size_;
  std::vector<uint32_t> terms_;  // The update's terms, in rising order.
  std::vector<uint32_t> row_of_term_;
  simd::AlignedArray<float> rows_;  // The rows are zero between updates.
};

// For Schedule::kBatch: a whole pass goes into a table the size of the model, which is then summed.
class WholePass final : public UpdateExchange {
 public:
  explicit WholePass(const TrainingJob& job)
      : job_(job), rows_(job.corpus.terms() * RowSize(job.options.topics)) {}

  MinibatchRunner::Scope scope() const override { return MinibatchRunner::Scope::kOwn; }

  void AddTokens(MinibatchRunner& runner, OnlineModel& model, SufficientStats& stats) override {
    for (uint64_t left = BatchesPerPass(job_.options, job_.documents); left > 0; --left) {
      runner.FitNext(model.view());
      runner.MStep(1, rows_.data(), stats);
    }
    job_.ranks.Sum(rows_);
    job_.ranks.Sum(stats.tokens);
    stats.documents = job_.documents;
    AddScaled(rows_, model.RowStep(job_.documents), model.Row(0));
    std::fill(rows_.begin(), rows_.end(), 0.0F);
  }

 private:
  const TrainingJob& job_;
  simd::AlignedArray<float> rows_;  // The rows are zero between updates.
};

// Ranks that pool their fitted documents exchange little, but each makes the whole M-step. Summing
// rows costs the same for any number of documents, and a row about as much as eight entries do.
bool IsPoolingCheaper(const TrainingJob& job) {
  const double entries = job.ranks.SumOf(static_cast<double>(job.corpus.entries()));
  const double others = entries * (job.ranks.size() - 1) / job.ranks.size();
  return others / BatchesPerPass(job.options, job.documents) < 8.0 * job.corpus.terms();
}

}  // namespace

std::unique_ptr<UpdateExchange> ChooseExchange(const TrainingJob& job) {
  if (job.options.schedule == Schedule::kBatch) return std::make_unique<WholePass>(job);
  if (job.ranks.size() == 1) return std::make_unique<Direct>(MinibatchRunner::Scope::kOwn);
  if (IsPoolingCheaper(job)) return std::make_unique<Direct>(MinibatchRunner::Scope::kPooled);
  return std::make_unique<SummedRows>(job);
}

}  // namespace latent::lda
