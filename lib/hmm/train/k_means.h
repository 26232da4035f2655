// Lloyd's algorithm, from the seeding of k-means++ (Arthur and Vassilvitskii).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/simd/random.h"

namespace latent::hmm {

// The cluster of each point, of which there is at least one. A cluster may be empty.
std::vector<uint32_t> KMeans(std::span<const double> points, size_t dimensions, size_t clusters,
                             int iterations, simd::Random random);

}  // namespace latent::hmm
