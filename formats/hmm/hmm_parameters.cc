#include "formats/hmm/hmm_parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

void RequireOneEach(size_t size, std::string_view what, std::string_view items, size_t expected,
                    std::string_view kind) {
  if (size == expected) return;
  throw FormatError(fmt::format("{} needs as many {} as there are {} ({}), but has {}", what, items,
                                kind, expected, size));
}

void CheckRow(Distribution& row, std::string_view what, size_t size, std::string_view kind) {
  constexpr double kRoundedByHand = 0.0101;    // Three times 0.33 passes.
  constexpr double kRoundedByMachine = 1e-12;  // Rescaling this little would only upset ties.
  RequireOneEach(row.size(), what, "values", size, kind);
  for (const Distribution::Entry& entry : row.entries()) {
    if (entry.probability > 0) continue;
    throw FormatError(
        fmt::format("{} holds {}; give plain probabilities, not negative numbers or logarithms",
                    what, entry.probability));
  }
  const double sum = row.Sum();
  if (std::abs(sum - 1) > kRoundedByHand) {
    throw FormatError(fmt::format("{} sums to {:.6g}, not 1", what, sum));
  }
  if (std::abs(sum - 1) > kRoundedByMachine) row = row.Normalised();
}

void CheckMatrix(std::vector<Distribution>& matrix, std::string_view key, const Alphabet& states,
                 size_t columns, std::string_view column_kind) {
  RequireOneEach(matrix.size(), Quote(key), "rows", states.size(), "states");
  for (size_t state = 0; state < matrix.size(); ++state) {
    CheckRow(matrix[state], fmt::format("the '{}' row of state {}", key, Quote(states[state])),
             columns, column_kind);
  }
}

}  // namespace

Distribution::Distribution(const std::vector<double>& dense) : size_(dense.size()) {
  entries_.reserve(size_ - std::count(dense.begin(), dense.end(), 0.0));
  for (uint32_t i = 0; i < size_; ++i) {
    if (dense[i] != 0) entries_.push_back({i, dense[i]});
  }
}

Distribution Distribution::Sparse(size_t size, std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return entry.probability == 0; });
  std::ranges::sort(entries, {}, &Entry::index);
  Distribution row;
  row.size_ = size;
  row.entries_ = std::move(entries);
  return row;
}

double Distribution::operator[](uint32_t index) const {
  const auto found = std::ranges::lower_bound(entries_, index, {}, &Entry::index);
  return found != entries_.end() && found->index == index ? found->probability : 0;
}

std::vector<double> Distribution::Dense() const {
  std::vector<double> dense(size_);
  for (const Entry& entry : entries_) dense[entry.index] = entry.probability;
  return dense;
}

double Distribution::Sum() const {
  double sum = 0;
  for (const Entry& entry : entries_) sum += entry.probability;
  return sum;
}

Distribution Distribution::Normalised() const {
  const double sum = Sum();
  Distribution row = *this;
  for (Entry& entry : row.entries_) entry.probability /= sum;
  std::erase_if(row.entries_, [](const Entry& entry) { return entry.probability == 0; });
  return row;
}

void CheckAndNormalise(HmmParameters& model) {
  RequireWithinLimit(model.states.size(), "states", kMaxStates);
  RequireWithinLimit(model.symbols.size(), "symbols", kMaxSymbols);
  CheckRow(model.start, "'start'", model.states.size(), "states");
  CheckMatrix(model.transition, "transition", model.states, model.states.size(), "states");
  if (!model.labels.empty())
    RequireOneEach(model.labels.size(), "'labels'", "names", model.states.size(), "states");
  if (model.density) return CheckDensity(*model.density, model.states);
  CheckMatrix(model.emission, "emission", model.states, model.symbols.size(), "symbols");
}

}  // namespace latent::formats
