// The sum of each distinct word's rows, kept so that a word costs one row when any thread meets it
// again. A sum depends on the word alone, so nothing here can change a result.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/token.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// A fixed number of rows that start at zero and are written once. No call takes a lock: a thread
// reserves rows, fills them, and only then publishes them. Two may publish the same word.
class WordSums {
 public:
  static constexpr size_t kMaxWordLength = 63;  // Longer ones seldom come again, and are not found.

  WordSums(size_t floats_per_word, size_t bytes);

  // Each row has the floats for one word, and then the word itself.
  MutableRows rows() { return {values_.data(), stride_}; }
  size_t capacity() const { return capacity_; }

  // The first of `count` rows, unless they have run out.
  std::optional<uint32_t> Reserve(size_t count);
  void Publish(const Token& word, uint32_t row);

  void Prefetch(const Token& word) const { __builtin_prefetch(&slots_[word.hash & mask_]); }

  // A published row, or TokenTable::kAbsent.
  uint32_t Find(const Token& word) {
    for (size_t index = word.hash & mask_;; index = (index + 1) & mask_) {
      Slot& slot = slots_[index];
      const uint32_t state = std::atomic_ref(slot.state).load(std::memory_order_acquire);
      if (state == kEmpty) return TokenTable::kAbsent;
      if (state != kBeingFilled && slot.head == word.head && slot.hash == word.hash &&
          (word.text.size() < sizeof word.head || Spelling(state - kFirstRow) == word.text)) {
        return state - kFirstRow;
      }
    }
  }

 private:
  enum : uint32_t { kEmpty, kBeingFilled, kFirstRow };
  struct Slot {
    uint64_t head;
    uint32_t hash;
    uint32_t state;
  };

  // A byte of length, and the text.
  char* SpellingBytes(uint32_t row) {
    return reinterpret_cast<char*>(rows()[row + 1]) - 1 - kMaxWordLength;
  }
  std::string_view Spelling(uint32_t row) {
    const char* bytes = SpellingBytes(row);
    return {bytes + 1, static_cast<size_t>(bytes[0])};
  }

  size_t stride_;
  size_t capacity_;
  simd::AlignedArray<float> values_;
  simd::AlignedArray<Slot> slots_;
  size_t mask_;
  alignas(64) std::atomic<size_t> reserved_ = 0;
};

// When the sums are full they are replaced by empty ones, and freed once no thread uses them.
class WordCache {
 public:
  explicit WordCache(size_t bytes) : bytes_(bytes) {}

  // 128 MiB a thread, up to 512.
  static size_t BytesFor(int threads) { return std::min<size_t>(threads, 4) << 27; }

  // The current sums, which are new ones if they were `full`.
  std::shared_ptr<WordSums> Sums(size_t floats_per_word, const WordSums* full = nullptr) {
    const std::lock_guard lock(mutex_);
    if (current_.get() == full) current_ = std::make_shared<WordSums>(floats_per_word, bytes_);
    return current_;
  }

 private:
  size_t bytes_;
  std::mutex mutex_;
  std::shared_ptr<WordSums> current_;
};

// Sums the rows of a text's word n-grams, and then its words from the cache, in order. A text must
// be no longer than kMaxFastPathBytes.
std::unique_ptr<Encoder> MakeFastEncoder(const Features& features, const InputRows& input,
                                         WordCache& cache);

}  // namespace latent::fasttext
