#include "lib/hmm/train/k_means.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace latent::hmm {

std::vector<uint32_t> KMeans(std::span<const double> points, size_t dimensions, size_t clusters,
                             int iterations, simd::Random random) {
  const size_t count = points.size() / dimensions;
  std::vector<uint32_t> nearest(count);
  std::vector<double> distances(count, INFINITY);  // Squared, to the nearest centre.
  const auto claim = [&](uint32_t cluster, const double* centre) {
    for (size_t point = 0; point < count; ++point) {
      double distance = 0;
      for (size_t i = 0; i < dimensions; ++i)
        distance += std::pow(points[point * dimensions + i] - centre[i], 2);
      if (distance < distances[point]) nearest[point] = cluster;
      distances[point] = std::min(distance, distances[point]);
    }
  };

  std::vector<double> running(count);
  for (size_t cluster = 0, seed = random.Below(count); cluster < clusters; ++cluster) {
    claim(cluster, &points[seed * dimensions]);
    std::partial_sum(distances.begin(), distances.end(), running.begin());
    seed = std::ranges::lower_bound(running, random.Real() * running.back()) - running.begin();
  }
  for (std::vector<uint32_t> before; iterations-- > 0 && before != nearest;) {
    std::vector<double> centres(clusters * dimensions);
    std::vector<size_t> sizes(clusters);
    for (const uint32_t cluster : before = nearest) ++sizes[cluster];
    for (size_t point = 0; point < count; ++point) {
      for (size_t i = 0; i < dimensions; ++i) {
        centres[nearest[point] * dimensions + i] +=
            points[point * dimensions + i] / sizes[nearest[point]];
      }
    }
    std::ranges::fill(distances, INFINITY);
    for (size_t cluster = 0; cluster < clusters; ++cluster) {
      if (sizes[cluster] > 0) claim(cluster, &centres[cluster * dimensions]);
    }
  }
  return nearest;
}

}  // namespace latent::hmm
