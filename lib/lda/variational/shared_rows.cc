#include "lib/lda/variational/shared_rows.h"

#include <algorithm>

#include "formats/bytes.h"
#include "lib/lda/variational/term_set.h"

namespace latent::lda {

SharedRows::SharedRows(const TrainingJob& job)
    : job_(job), row_size_(RowSize(job.options.topics)), row_of_term_(job.corpus.terms()) {}

void SharedRows::Open(std::span<const uint32_t> own_terms) {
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

void SharedRows::AddTo(OnlineModel& model, float step) {
  job_.ranks.Sum({rows_.data(), terms_.size() * row_size_});
  job_.pool.ForRanges(terms_.size(), 1024, [&](size_t i) {
    const std::span<float> row(&rows_[i * row_size_], row_size_);
    AddScaled(row, step, model.Row(terms_[i]));
    std::fill(row.begin(), row.end(), 0.0F);
  });
}

}  // namespace latent::lda
