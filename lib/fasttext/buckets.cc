#include "lib/fasttext/buckets.h"

#include <algorithm>
#include <bit>

namespace latent::fasttext {
namespace {

constexpr uint32_t kGroupSize = 32;

}  // namespace

Buckets::Buckets(const formats::FastTextModel& model)
    : count_(std::max(model.settings.bucket, 1)),
      reciprocal_(UINT64_MAX / count_ + 1),
      first_row_(model.words.size()) {
  if (!model.kept_buckets) return;
  groups_.resize(count_ / kGroupSize + 1);
  for (const formats::KeptBucket& kept : *model.kept_buckets) {
    groups_[kept.bucket / kGroupSize].kept |= 1U << kept.bucket % kGroupSize;
  }
  uint32_t total = 0;
  for (Group& group : groups_) {
    group.before = total;
    total += std::popcount(group.kept);
  }
  kept_rows_.resize(total);
  for (const formats::KeptBucket& kept : *model.kept_buckets) {
    kept_rows_[Rank(kept.bucket)] = first_row_ + kept.row;
  }
}

size_t Buckets::ToRows(std::span<uint32_t> buckets) const {
  if (groups_.empty()) {
    for (uint32_t& bucket : buckets) bucket += first_row_;
    return buckets.size();
  }
  // Whether a bucket was kept is a coin toss, so the answers are gathered without branching.
  constexpr size_t kAtOnce = 64;
  size_t count = 0;
  for (size_t first = 0; first < buckets.size(); first += kAtOnce) {
    uint64_t kept = 0;
    for (size_t i = std::min(first + kAtOnce, buckets.size()); i-- > first;) {
      kept = kept << 1 | (groups_[buckets[i] / kGroupSize].kept >> buckets[i] % kGroupSize & 1);
    }
    for (; kept != 0; kept &= kept - 1) {
      buckets[count++] = kept_rows_[Rank(buckets[first + std::countr_zero(kept)])];
    }
  }
  return count;
}

size_t Buckets::Rank(uint32_t bucket) const {
  const Group& group = groups_[bucket / kGroupSize];
  return group.before + std::popcount(group.kept & ((1U << bucket % kGroupSize) - 1));
}

}  // namespace latent::fasttext
