#include "lib/hmm/train/density_starts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lib/hmm/train/k_means.h"
#include "lib/simd/random.h"

namespace latent::hmm {
namespace {

using formats::Density;

struct Kind {
  double stay;
  bool has_windows;
  int iterations;  // Of k-means.
};
constexpr std::array<Kind, 4> kKinds = {
    {{0.9, false, 15}, {0.98, true, 15}, {0, false, 15}, {0.8, false, 0}}};

// For each column, the mean and the mean magnitude of the frames within `reach` of each.
std::vector<double> Windows(const std::vector<double>& points, size_t columns, size_t reach) {
  const size_t count = points.size() / columns;
  std::vector<double> windows(2 * points.size());
  for (size_t frame = 0; frame < count; ++frame) {
    const size_t first = frame - std::min(frame, reach);
    const size_t end = std::min(count, frame + reach + 1);
    for (size_t cell = first * columns; cell < end * columns; ++cell) {
      double* const pair = &windows[2 * (frame * columns + cell % columns)];
      pair[0] += points[cell] / (end - first);
      pair[1] += std::abs(points[cell]) / (end - first);
    }
  }
  return windows;
}

}  // namespace

DensityStarts::DensityStarts(const Observations& observations, size_t states, bool is_full)
    : observations_(observations),
      states_(states),
      columns_(observations.summaries.size()),
      is_full_(is_full) {
  constexpr size_t kStretches = 64;
  const size_t length = std::clamp<size_t>(4096 / columns_, 8, 128);
  const uint64_t total = observations.sequences.frames();
  const uint64_t distance = std::max<uint64_t>(length, simd::DivideUp(total, kStretches));
  std::vector<Word> words;
  std::vector<Word> rows;
  for (uint64_t start = 0; start < total; start += distance) {
    Frames frames =
        observations.sequences.Read(start, std::min<uint64_t>(length, total - start), words);
    if (!observations.codebook().empty())
      frames = observations.codebook().Gather(frames.words(), rows);
    for (size_t cell = 0; cell < frames.size() * columns_; ++cell)
      sample_.push_back(frames.Value(cell / columns_, cell % columns_));
  }
}

formats::HmmParameters DensityStarts::Draw(uint64_t seed, uint32_t start, bool pools) const {
  const Kind& kind = kKinds[start % kKinds.size()];
  std::vector<double> points = Standardised();
  if (kind.has_windows) {
    const size_t reach = size_t{2} << 2 * (start / kKinds.size() % 3);
    points = Windows(points, columns_, std::min(reach, 1 + sample_.size() / columns_ / 20));
  }
  const std::vector<State> clusters = KMeans(points, columns_ * (kind.has_windows ? 2 : 1), states_,
                                             kind.iterations, simd::Random(seed).Fork(start));

  formats::HmmParameters model{.states = formats::Alphabet::Numbers(states_),
                               .start = std::vector(states_, 1.0 / states_),
                               .density = Fit(clusters, pools)};
  for (State state = 0; state < states_; ++state) {
    std::vector<double> moves(states_, (1 - kind.stay) / states_);
    moves[state] += kind.stay;
    model.transition.emplace_back(moves);
  }
  return model;
}

// A missing value is its column's mean. Marks keep their scale, so that a rare one does not rule.
std::vector<double> DensityStarts::Standardised() const {
  const bool are_marks = observations_.density.value().type == Density::Type::kBernoulli;
  std::vector<double> points(sample_.size());
  for (size_t cell = 0; cell < points.size(); ++cell) {
    const ColumnSummary& column = observations_.summaries[cell % columns_];
    if (std::isnan(sample_[cell]) || column.variance == 0) continue;
    points[cell] = (sample_[cell] - column.mean) / (are_marks ? 1 : std::sqrt(column.variance));
  }
  return points;
}

// Each cluster also gets a little of all the data, so that none is empty or has a zero.
Density DensityStarts::Fit(const std::vector<State>& clusters, bool pools) const {
  constexpr double kPriorWeight = 0.1;
  const std::vector<ColumnSummary>& summaries = observations_.summaries;
  const auto average = [&](const auto& prior, const auto& term) {
    std::vector<double> sums(states_ * columns_);
    std::vector<double> weights(sums.size(), kPriorWeight);
    for (size_t i = 0; i < sample_.size(); ++i) {
      if (std::isnan(sample_[i])) continue;
      const size_t cell = clusters[i / columns_] * columns_ + i % columns_;
      sums[cell] += term(cell, sample_[i]);
      ++weights[cell];
    }
    for (size_t cell = 0; cell < sums.size(); ++cell)
      sums[cell] = (sums[cell] + kPriorWeight * prior(summaries[cell % columns_])) / weights[cell];
    return sums;
  };
  Density density = observations_.density.value();
  const bool is_gaussian = density.type == Density::Type::kGaussian;
  density.means = average(
      [&](const ColumnSummary& column) {
        return density.type == Density::Type::kBernoulli ? 0.5
               : is_gaussian                             ? column.mean
                                                         : std::max(column.mean, 0.5);
      },
      [](size_t /*cell*/, double value) { return value; });
  if (!is_gaussian) return density;

  const auto overall = [](const ColumnSummary& column) {
    return column.variance > 0 ? column.variance : 1;
  };
  density.variances = average(overall, [&](size_t cell, double value) {
    return pools ? overall(summaries[cell % columns_]) : std::pow(value - density.means[cell], 2);
  });
  for (double& variance : density.variances) variance = std::max(variance, Density::kMinVariance);
  SetFull(density, is_full_);
  return density;
}

void SetFull(Density& density, bool is_full) {
  if (density.variances.empty() || density.is_full == is_full) return;
  const size_t columns = density.columns.size();
  std::vector<double> variances(density.means.size() * (is_full ? columns : 1));
  for (size_t cell = 0; cell < density.means.size(); ++cell) {
    variances[is_full ? cell * columns + cell % columns : cell] =
        density.Variance(cell / columns, cell % columns);
  }
  density.variances = std::move(variances);
  density.is_full = is_full;
}

}  // namespace latent::hmm
