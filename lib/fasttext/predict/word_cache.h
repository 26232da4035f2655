// The terms of the words that recur, kept so that such a word costs one row when any thread meets
// it again. A term depends on its word alone, so nothing here can change a result.
#pragma once

#include <atomic>
#include <cstdint>

#include "lib/fasttext/predict/term.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// Most distinct words come only once, so a word enters on its second use. A full cache stays as it
// is until the words that it turns away have cost more than filling it did, as when the language
// changes, and then starts again. No call waits. A process that was forked during another thread's
// visit goes on without the cache when it would start again.
class WordCache {
 public:
  static constexpr size_t kDefaultBytes = 384 << 20;

  // Memory is taken only as the cache fills.
  WordCache(size_t dim, size_t bytes);

  // One thread's access. The terms that it finds stay valid for as long as it lives, which must be
  // short, since the cache starts again only between visits.
  class Visit {
   public:
    explicit Visit(WordCache& cache);
    ~Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

    void Prefetch(uint64_t hash) const { __builtin_prefetch(&cache_.slots_[hash & cache_.mask_]); }

    // The only term that can be the word's, or null. The caller compares its key.
    const Term* Candidate(uint64_t hash) const {
      if (!is_open_) return nullptr;
      for (size_t index = hash & cache_.mask_;; index = (index + 1) & cache_.mask_) {
        const uint32_t slot = std::atomic_ref(cache_.slots_[index]).load(std::memory_order_acquire);
        if (slot == 0) return nullptr;
        if ((slot & kTagMask) == Tag(hash)) return &cache_.terms_[slot >> kTagBits];
      }
    }

    void PrefetchOffer(uint64_t hash) const { __builtin_prefetch(&cache_.Seen(hash)); }

    // Counts the uses of a word that was not found, and copies its term if it has earned a place.
    void Offer(const Term& term, uint64_t hash, uint32_t uses);

   private:
    WordCache& cache_;
    bool is_open_;  // False while the cache is about to start again.
  };

 private:
  // A slot holds a term's number above a tag, which is never zero.
  static constexpr int kTagBits = 12;
  static constexpr uint32_t kTagMask = (1 << kTagBits) - 1;
  static uint32_t Tag(uint64_t hash) { return hash >> (64 - kTagBits) | 1; }
  static constexpr uint32_t kClosing = 1U << 31;

  uint8_t& Seen(uint64_t hash) { return seen_[hash >> 20 & (seen_.size() - 1)]; }
  bool Recurs(uint64_t hash, uint32_t uses);
  void Insert(const Term& term, uint64_t hash);
  void Clear();

  TermArray terms_;
  simd::AlignedArray<uint32_t> slots_;
  simd::AlignedArray<uint8_t> seen_;  // A fingerprint of the last word that was turned away here.
  size_t mask_;

  alignas(64) std::atomic<uint32_t> visits_ = 0;   // And kClosing.
  alignas(64) std::atomic<uint64_t> offered_ = 0;  // The terms that have earned a place.
};

}  // namespace latent::fasttext
