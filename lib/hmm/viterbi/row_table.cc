// The RowTable of table.h.
#include <algorithm>

#include "lib/hmm/viterbi/row_kernels.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

std::optional<size_t> RowTable::Fill(Scores& scores, const EmissionScores& emissions) {
  const std::span<const Symbol> symbols = emissions.rows;
  if (rows_.size() == 0) {
    rows_ = simd::AlignedArray<double>(Offset(max_block_ + 1));
    std::fill_n(&rows_[Offset(0)], model_.stride, kImpossible);
  }
  scores_.resize(model_.states);
  for (size_t done = 0; done < symbols.size();) {
    double* row = &rows_[Offset(done)];
    const size_t exact_steps =
        narrowing_.Narrow(done == 0 ? scores : scores_, emissions.worst_step, row);
    if (exact_steps == 0) return std::nullopt;
    const auto stretch = symbols.subspan(done, std::min(exact_steps, symbols.size() - done));
    if (model_.bands) {
      ForwardBands(model_, *model_.bands, emissions.table, stretch, row);
    } else {
      ForwardRows(model_, emissions.table, stretch, row);
    }
    done += stretch.size();
    if (!IsPossible(done)) {
      while (!IsPossible(done)) --done;
      return done;
    }
    narrowing_.Widen(&rows_[Offset(done)], scores_);
  }
  if (!symbols.empty()) scores.swap(scores_);
  return symbols.size();
}

void RowTable::TraceBack(size_t first_row, std::span<State> path) const {
  (model_.bands ? TraceEdges : TraceRows)(model_, &rows_[Offset(first_row)], path);
}

bool RowTable::IsPossible(size_t row) const {
  return std::ranges::any_of(std::span(&rows_[Offset(row)], model_.states),
                             [](double score) { return score != kImpossible; });
}

}  // namespace latent::hmm
