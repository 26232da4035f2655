#include "lib/lda/shared_rows.h"

#include <algorithm>
#include <bit>

#include "formats/bytes.h"

namespace latent::lda {

SharedRows::SharedRows(const TrainingJob& job)
    : job_(job), row_size_(RowSize(job.options.topics)), row_of_term_(job.corpus.terms()) {}

void SharedRows::Open(std::span<const uint32_t> own_terms) {
  std::vector<uint64_t> own(row_of_term_.size() / 64 + 1);
  for (const uint32_t term : own_terms) own[term / 64] |= uint64_t{1} << term % 64;
  const auto of_each =
      job_.ranks.Gather(formats::AsBytes(std::span(own)), parallel::Ranks::Audience::kAll);
  terms_.clear();
  for (size_t i = 0; i < own.size(); ++i) {
    uint64_t any = 0;
    for (const std::string_view bits : of_each) any |= formats::AsArray<uint64_t>(bits)[i];
    for (; any != 0; any &= any - 1) {
      const uint32_t term = 64 * i + std::countr_zero(any);
      row_of_term_[term] = terms_.size();
      terms_.push_back(term);
    }
  }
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
