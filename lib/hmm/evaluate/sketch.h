// What a picture needs of a sequence of any length: a summary of each of a bounded number of spans.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "lib/hmm/states.h"

namespace latent::hmm {

// A Bucket can Merge the one that follows it. Two series of one length have the same buckets.
template <class Bucket>
class Buckets {
 public:
  static constexpr size_t kMost = 2000;

  // The bucket of the next frame. When all are full, each takes in its neighbour.
  Bucket& Next() {
    if (room_ == 0 && buckets_.size() == kMost) {
      for (size_t i = 0; i < kMost / 2; ++i) {
        buckets_[2 * i].Merge(buckets_[2 * i + 1]);
        std::swap(buckets_[i], buckets_[2 * i]);
      }
      buckets_.resize(kMost / 2);
      span_ *= 2;
    }
    if (room_ == 0) {
      buckets_.emplace_back();
      room_ = span_;
    }
    --room_;
    return buckets_.back();
  }

  const std::vector<Bucket>& all() const { return buckets_; }
  uint64_t span() const { return span_; }
  uint64_t frames() const { return buckets_.size() * span_ - room_; }

 private:
  std::vector<Bucket> buckets_;
  uint64_t span_ = 1;
  uint64_t room_ = 0;
};

// Both ends are NaN while all values are missing.
struct ValueRange {
  void Merge(const ValueRange& other) {
    low = std::fmin(low, other.low);
    high = std::fmax(high, other.high);
  }

  double low = NAN;
  double high = NAN;
};

struct StateCounts {
  void Merge(const StateCounts& other) {
    for (const auto& [state, count] : other.counts) counts[state] += count;
  }
  State Commonest() const {
    return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })
        ->first;
  }

  std::map<State, uint64_t> counts;
  std::string time;  // Of the first frame.
};

struct Sketch {
  std::string name;
  Buckets<StateCounts> states;
};

}  // namespace latent::hmm
