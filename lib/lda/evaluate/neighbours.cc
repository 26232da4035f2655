#include "lib/lda/evaluate/neighbours.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace latent::lda {

void Mixtures::Add(std::span<const float> theta) {
  for (const float share : theta) roots_.push_back(std::sqrt(share));
}

std::vector<Mixtures::Neighbour> Mixtures::Nearest(size_t query, size_t candidates,
                                                   size_t most) const {
  const auto roots_of = [this](size_t index) {
    return Eigen::Map<const Eigen::VectorXf>(&roots_[index * topics_],
                                             static_cast<Eigen::Index>(topics_));
  };
  std::vector<Neighbour> heap;  // Its front is the farthest.
  for (size_t index = 0; index < candidates; ++index) {
    const float squares = (roots_of(index) - roots_of(query)).squaredNorm();
    if (index == query || (heap.size() == most && squares >= heap.front().distance)) continue;
    heap.push_back({squares, index});
    std::push_heap(heap.begin(), heap.end());
    if (heap.size() <= most) continue;
    std::pop_heap(heap.begin(), heap.end());
    heap.pop_back();
  }
  std::sort_heap(heap.begin(), heap.end());
  for (Neighbour& neighbour : heap) neighbour.distance = std::sqrt(neighbour.distance / 2);
  return heap;
}

}  // namespace latent::lda
