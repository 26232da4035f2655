// The kernels behind Tile::Evaluate, one for each distribution.
#pragma once

#include "lib/hmm/density/tile.h"

namespace latent::hmm {

// Under full covariances, a frame that lacks any value gets 0.
void SetLogDensities(const DensityTables& tables, Tile& tile);

// Among the tile's own frames, without the padding.
bool HasMissingValues(const DensityTables& tables, const Tile& tile);

}  // namespace latent::hmm
