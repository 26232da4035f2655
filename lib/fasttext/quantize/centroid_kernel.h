// The nearest of 256 centroids, for many points. Bit-exact: each lane holds a different point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace latent::fasttext {

// Points are padded to a multiple of this.
inline constexpr size_t kPointsAtOnce = 64;

// Component j of point i is points[j * stride + i], and that of centroid c is
// centroids[c * width + j]. Of equally near centroids the first wins.
void FindNearestCentroids(const float* points, size_t stride, size_t width, const float* centroids,
                          std::span<uint8_t> codes);

}  // namespace latent::fasttext
