#include "lib/hmm/density/tile.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "lib/hmm/density/log_density_kernels.h"
#include "lib/simd/transpose.h"

namespace latent::hmm {

void Tile::Load(const DensityTables& tables, Frames frames) {
  values_.Reserve(tables.columns * kFrames);
  scratch_.Reserve(tables.columns * kFrames);
  cells_.Reserve(tables.states * kFrames);
  const size_t count = frames_ = std::min(frames.size(), kFrames);
  if (tables.columns == 1) {
    std::memcpy(values_.data(), frames.words().data(), count * sizeof(double));
  } else {
    simd::Transpose(frames.bytes().data(), tables.columns, count, tables.columns, values_.data(),
                    kFrames);
  }
  for (size_t column = 0; column < tables.columns; ++column)
    std::fill_n(values_.data() + column * kFrames + count, padded_frames() - count, NAN);
}

void Tile::Evaluate(const DensityTables& tables) {
  SetLogDensities(tables, *this);
  ForEachPartial(tables, [&](size_t frame, State state, const Marginals& marginals,
                             std::span<const double> whitened) {
    Cells(state)[frame] =
        marginals.log_normalisers[state] -
        std::inner_product(whitened.begin(), whitened.end(), whitened.begin(), 0.0) / 2;
  });
}

void Tile::ForEachPartial(const DensityTables& tables, const PartialVisitor& visit) const {
  if (!tables.parameters.is_full || !HasMissingValues(tables, *this)) return;
  std::vector<bool> is_present(tables.columns);
  std::vector<double> whitened;
  for (size_t frame = 0; frame < frames_; ++frame) {
    for (size_t column = 0; column < tables.columns; ++column)
      is_present[column] = !std::isnan(Values(column)[frame]);
    if (std::ranges::count(is_present, is_present.front()) == std::ssize(is_present)) continue;
    const std::shared_ptr<const Marginals> marginals = tables.MarginalsOf(is_present);
    for (State state = 0; state < tables.states; ++state) {
      const double* means = &tables.parameters.means[state * tables.columns];
      whitened.assign(marginals->present, 0);
      for (size_t j = 0; j < whitened.size(); ++j) {
        const double deviation = Values(marginals->order[j])[frame] - means[marginals->order[j]];
        for (size_t i = j; i < whitened.size(); ++i)
          whitened[i] += marginals->factors[state].Inverse(i, j) * deviation;
      }
      visit(frame, state, *marginals, whitened);
    }
  }
}

}  // namespace latent::hmm
