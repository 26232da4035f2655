// From the hash of an n-gram to its row of the input matrix.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

// FNV-1a, except that each byte is sign-extended first. That was an accident of fastText's, but
// every model's rows depend on it.
inline constexpr uint32_t kHashStart = 2166136261;
constexpr uint32_t ExtendHash(uint32_t hash, char byte) {
  return (hash ^ static_cast<uint32_t>(static_cast<int8_t>(byte))) * 16777619;
}
constexpr uint32_t HashText(std::string_view text) {
  uint32_t hash = kHashStart;
  for (const char byte : text) hash = ExtendHash(hash, byte);
  return hash;
}

class Buckets {
 public:
  explicit Buckets(const formats::FastTextModel& model);

  // The remainder, without dividing (Lemire, Kaser and Kurz, 2019).
  uint32_t Of(uint32_t hash) const {
    return static_cast<uint32_t>(__uint128_t{reciprocal_ * hash} * count_ >> 64);
  }
  uint32_t Of(uint64_t hash) const { return static_cast<uint32_t>(hash % count_); }

  // Replaces buckets by their rows, drops those that were pruned away, and returns how many stay.
  size_t ToRows(std::span<uint32_t> buckets) const;

 private:
  // The kept buckets among 32 neighbours, and how many are kept before them.
  struct Group {
    uint32_t kept = 0;
    uint32_t before = 0;
  };

  // The number of kept buckets below this one.
  size_t Rank(uint32_t bucket) const;

  uint32_t count_;
  uint64_t reciprocal_;
  uint32_t first_row_;
  std::vector<Group> groups_;        // Empty unless the model is pruned.
  std::vector<uint32_t> kept_rows_;  // In the order of their buckets.
};

}  // namespace latent::fasttext
