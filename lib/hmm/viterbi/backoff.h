// Rations a shortcut that costs time when it fails, and that tends to fail many times running.
#pragma once

#include <atomic>
#include <cstdint>

namespace latent::hmm {

// One thread may ask while another records.
class Backoff {
 public:
  // Says yes until there have been a few failures in a row, and from then on now and again.
  bool ShouldTry() { return failures_ < kPatience || ++requests_ % kInterval == 0; }

  void Record(bool is_success) { failures_ = is_success ? 0 : failures_ + 1; }
  void Reset() { failures_.store(0, std::memory_order_relaxed); }

 private:
  static constexpr uint64_t kPatience = 4;
  static constexpr uint64_t kInterval = 32;

  std::atomic<uint64_t> failures_ = 0;
  uint64_t requests_ = 0;
};

}  // namespace latent::hmm
