#include "lib/lda/training_job.h"

#include <fmt/format.h>

#include <algorithm>

namespace latent::lda {

std::vector<double> SumTermTotals(const Corpus& share, parallel::Ranks& ranks) {
  std::vector<double> totals(share.term_totals().begin(), share.term_totals().end());
  ranks.Sum(totals);
  return totals;
}

TrainingJob::TrainingJob(const Corpus& share, const TrainOptions& given, const Workers& workers,
                         const formats::TopicModel* to_add_to)
    : Workers(workers),
      corpus(share),
      base(to_add_to),
      documents(static_cast<uint64_t>(ranks.SumOf(static_cast<double>(share.documents())))),
      term_totals(SumTermTotals(share, ranks)),
      options(WithDefaults(given, documents)) {
  // With less, there could be a minibatch to which no rank brings a document.
  options.chunksize = std::max<uint32_t>(options.chunksize, ranks.size());
}

void TrainingJob::NoteTraffic(uint64_t bytes_before, double steps, std::string_view step) const {
  if (ranks.size() == 1) return;
  const auto bytes = static_cast<double>(ranks.bytes_exchanged() - bytes_before);
  observer.Note(fmt::format("{} ranks exchanged {:.3g} MB for each {}", ranks.size(),
                            bytes / std::max(steps, 1.0) / 1e6, step));
}

std::optional<std::string> DoubtAboutConvergence(uint64_t steps, std::string_view unit,
                                                 double earlier, double last) {
  constexpr uint64_t kTooFewToJudge = 10;
  constexpr double kSettledFall = 0.05;
  if (steps < kTooFewToJudge) {
    return fmt::format("training has not converged: {} {} are too few", steps, unit);
  }
  const double fall = 1 - last / earlier;
  if (fall <= kSettledFall) return std::nullopt;
  return fmt::format("training has not converged: perplexity fell by {:.0f}% in its last quarter",
                     100 * fall);
}

}  // namespace latent::lda
