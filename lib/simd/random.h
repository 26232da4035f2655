// Random numbers that depend only on a seed and a position, and so not on which thread draws them.
// All of it is constexpr, which lets CUDA kernels call it too.
#pragma once

#include <cstdint>

namespace latent::simd {

// Steele, Lea and Flood's SplitMix64.
class Random {
 public:
  constexpr explicit Random(uint64_t seed) : state_(seed) {}

  // An unrelated stream for each key.
  constexpr Random Fork(uint64_t key) const { return Random(Mix(Mix(state_ + kGolden) + key)); }

  // What Next would return after `index` calls.
  constexpr uint64_t At(uint64_t index) const { return Mix(state_ + (index + 1) * kGolden); }

  constexpr uint64_t Next() { return Mix(state_ += kGolden); }

  // From 0 up to, but not including, 1.
  constexpr float Uniform() {
    return static_cast<float>(static_cast<int32_t>(Next() >> 40)) * 0x1p-24F;
  }

  constexpr double Real() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  // Its bias is negligible for bounds far below 2^64.
  constexpr uint64_t Below(uint64_t bound) { return Next() % bound; }

 private:
  static constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;

  static constexpr uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  uint64_t state_;
};

}  // namespace latent::simd
