// fastText's random numbers: minstd_rand under libstdc++'s distributions, spelled out here so
// that trained models do not depend on the standard library that built us.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace latent::fasttext {

class Random {
 public:
  // Seeds 0 and 1 give the same numbers.
  explicit Random(int64_t seed)
      : state_(std::max<uint64_t>(static_cast<uint64_t>(seed) % kModulus, 1)) {}

  uint64_t Next() { return state_ = state_ * kMultiplier % kModulus; }

  // In [0, 1).
  double Real() {
    constexpr double kValues = kModulus - 1;
    constexpr double kBelowOne = 1 - 0x1p-53;
    const auto low = static_cast<double>(Next() - 1);
    const auto high = static_cast<double>(Next() - 1);
    return std::min((low + high * kValues) / (kValues * kValues), kBelowOne);
  }

  // In [0, count). It draws even when `count` is 1.
  uint32_t Below(uint32_t count) {
    const uint32_t scale = (kModulus - 2) / count;
    while (true) {
      const auto value = static_cast<uint32_t>(Next() - 1);
      if (value < count * scale) return value / scale;
    }
  }

  // std::shuffle, which gets two swaps out of a draw while there are few enough items.
  template <class T>
  void Shuffle(std::span<T> items) {
    constexpr size_t kMaxForPairs = 46340;
    const bool in_pairs = items.size() <= kMaxForPairs;
    for (size_t i = 1; i < items.size(); ++i) {
      if (!in_pairs || (i == 1 && items.size() % 2 == 0)) {
        std::swap(items[i], items[Below(i + 1)]);
        continue;
      }
      const size_t pair = Below((i + 1) * (i + 2));
      std::swap(items[i], items[pair / (i + 2)]);
      std::swap(items[i + 1], items[pair % (i + 2)]);
      ++i;
    }
  }

 private:
  static constexpr uint64_t kMultiplier = 48271;
  static constexpr uint64_t kModulus = 2147483647;

  uint64_t state_;
};

}  // namespace latent::fasttext
