// Topics from which either algorithm can start, in place of random ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace latent::lda {

// How the tokens of some terms are shared among the topics. Other terms start at random.
struct FirstTopics {
  uint32_t topics = 0;
  std::vector<uint32_t> terms;
  std::vector<float> shares;  // A row for each of those, which sums to 1.

  std::span<const float> Row(size_t index) const { return {&shares[index * topics], topics}; }

  void ScaleRowsToOne() {
    for (auto row = shares.begin(); row != shares.end(); row += topics) {
      const float sum = std::accumulate(row, row + topics, 0.0F);
      std::for_each(row, row + topics,
                    [&](float& share) { share = sum > 0 ? share / sum : 1.0F / topics; });
    }
  }
};

// A trainer asks only if it has no checkpoint to resume from. It may be empty.
using FindFirstTopics = std::function<FirstTopics()>;

}  // namespace latent::lda
