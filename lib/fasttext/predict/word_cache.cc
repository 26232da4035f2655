#include "lib/fasttext/predict/word_cache.h"

#include <bit>

namespace latent::fasttext {
namespace {

constexpr size_t kSpellingFloats = (1 + WordSums::kMaxWordLength) / sizeof(float);
constexpr size_t kMinBytesPerWord = 512;  // Keeps the table in proportion when sums are small.

}  // namespace

WordSums::WordSums(size_t floats_per_word, size_t bytes)
    : stride_(simd::RoundUp(floats_per_word, simd::kMaxFloatLanes) + kSpellingFloats),
      capacity_(std::max<size_t>(bytes / std::max(stride_ * sizeof(float), kMinBytesPerWord), 1)),
      values_(capacity_ * stride_),
      slots_(std::bit_ceil(2 * capacity_)),
      mask_(slots_.size() - 1) {}

std::optional<uint32_t> WordSums::Reserve(size_t count) {
  const size_t first = reserved_.fetch_add(count);
  return first + count <= capacity_ ? std::optional<uint32_t>(first) : std::nullopt;
}

void WordSums::Publish(const Token& word, uint32_t row) {
  if (word.text.size() > kMaxWordLength) return;
  if (word.text.size() >= sizeof word.head) {
    char* bytes = SpellingBytes(row);
    bytes[0] = static_cast<char>(word.text.copy(bytes + 1, kMaxWordLength));
  }
  for (size_t index = word.hash & mask_;; index = (index + 1) & mask_) {
    Slot& slot = slots_[index];
    const std::atomic_ref state(slot.state);
    uint32_t expected = kEmpty;
    if (state.load() != kEmpty || !state.compare_exchange_strong(expected, kBeingFilled)) continue;
    slot.head = word.head;
    slot.hash = word.hash;
    state.store(kFirstRow + row, std::memory_order_release);
    return;
  }
}

}  // namespace latent::fasttext
