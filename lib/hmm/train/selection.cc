#include "lib/hmm/train/selection.h"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace latent::hmm {
namespace {

size_t FreeParameters(const formats::HmmParameters& model, const TrainOptions& options) {
  const size_t states = model.states.size();
  const size_t chain = (states - 1) * (options.fixed.start ? states : states + 1);
  if (!model.density) return chain + states * (model.symbols.size() - 1);
  const size_t columns = model.density->columns.size();
  const Covariance covariance = options.covariance.value_or(Covariance::kDiagonal);
  const size_t of_state = model.density->variances.empty()       ? 0
                          : IsFull(covariance)                   ? columns * (columns + 1) / 2
                          : covariance == Covariance::kSpherical ? 1
                                                                 : columns;
  return chain + states * columns + of_state * (covariance == Covariance::kTied ? 1 : states);
}

}  // namespace

Trained SelectStates(const Observations& observations, TrainOptions options,
                     std::span<const size_t> state_counts, const formats::ByteSink& table,
                     data::Context& context) {
  Trained best;
  double lowest = INFINITY;
  size_t kept = 0;
  std::vector<std::string> rows;
  for (const size_t states : state_counts) {
    options.states = states;
    Trained trained = TrainBaumWelch(observations, options, context);
    const size_t parameters = FreeParameters(trained.model, options);
    const double deviance = -2 * (trained.log_likelihood - trained.unearned);
    const double bic = deviance + parameters * std::log(observations.sequences.frames());
    rows.push_back(fmt::format("{}\t{:.4f}\t{}\t{:.2f}\t{:.2f}\t{}", states, trained.log_likelihood,
                               parameters, deviance + 2 * parameters, bic,
                               trained.has_collapsed() ? "yes" : "no"));
    context.observer().Note(fmt::format("{} states have a BIC of {:.2f}", states, bic));
    if (bic < lowest) {
      lowest = bic;
      best = std::move(trained);
      kept = rows.size() - 1;
    }
  }
  table("states\tlog_likelihood\tparameters\taic\tbic\tcollapsed\tkept\n");
  for (size_t row = 0; row < rows.size(); ++row)
    table(rows[row] + (row == kept ? "\tyes\n" : "\tno\n"));
  return best;
}

}  // namespace latent::hmm
