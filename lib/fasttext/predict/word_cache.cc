#include "lib/fasttext/predict/word_cache.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace latent::fasttext {

WordCache::WordCache(size_t dim, size_t bytes)
    : terms_(std::clamp<size_t>(bytes / TermArray::Bytes(dim), 1, 1 << 19), dim),
      slots_(std::bit_ceil(2 * terms_.size())),
      seen_(2 * slots_.size()),
      mask_(slots_.size() - 1) {}

WordCache::Visit::Visit(WordCache& cache) : cache_(cache) {
  uint32_t visits = cache.visits_.load();
  while (visits < kClosing && !cache.visits_.compare_exchange_weak(visits, visits + 1)) {
  }
  is_open_ = visits < kClosing;
}

WordCache::Visit::~Visit() {
  if (is_open_ && --cache_.visits_ == kClosing) cache_.Clear();
}

void WordCache::Visit::Offer(const Term& term, uint64_t hash, uint32_t uses) {
  if (is_open_ && cache_.Recurs(hash, uses) && Candidate(hash) == nullptr)
    cache_.Insert(term, hash);
}

bool WordCache::Recurs(uint64_t hash, uint32_t uses) {
  const auto fingerprint = static_cast<uint8_t>(hash >> 44 | 1);
  const std::atomic_ref seen(Seen(hash));
  if (uses > 1 || seen.load(std::memory_order_relaxed) == fingerprint) return true;
  seen.store(fingerprint, std::memory_order_relaxed);
  return false;
}

void WordCache::Insert(const Term& term, uint64_t hash) {
  constexpr uint64_t kOffersPerPlace = 4;
  const uint64_t number = offered_.fetch_add(1, std::memory_order_relaxed);
  if (number == kOffersPerPlace * terms_.size()) visits_ |= kClosing;
  if (number >= terms_.size()) return;
  std::memcpy(&terms_[number], &term, terms_.term_bytes());
  for (size_t index = hash & mask_;; index = (index + 1) & mask_) {
    uint32_t empty = 0;
    const auto slot = static_cast<uint32_t>(number << kTagBits | Tag(hash));
    if (std::atomic_ref(slots_[index]).compare_exchange_strong(empty, slot)) return;
  }
}

void WordCache::Clear() {
  std::fill(slots_.begin(), slots_.end(), 0);
  offered_ = 0;
  visits_ = 0;
}

}  // namespace latent::fasttext
