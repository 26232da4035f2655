// Nearest neighbours among mixtures of topics, by Hellinger distance, which is from 0 to 1.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace latent::lda {

class Mixtures {
 public:
  struct Neighbour {
    float distance;
    size_t index;

    auto operator<=>(const Neighbour&) const = default;
  };

  explicit Mixtures(size_t topics) : topics_(topics) {}

  void Add(std::span<const float> theta);
  size_t size() const { return roots_.size() / topics_; }

  // The nearest first, and the earlier of equals, among the first `candidates` but for the query.
  std::vector<Neighbour> Nearest(size_t query, size_t candidates, size_t most) const;

 private:
  size_t topics_;
  std::vector<float> roots_;  // The square roots of the shares.
};

}  // namespace latent::lda
