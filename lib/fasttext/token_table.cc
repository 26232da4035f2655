#include "lib/fasttext/token_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace latent::fasttext {

TokenTable::TokenTable(size_t expected_tokens) {
  Resize(expected_tokens);
  starts_.reserve(expected_tokens + 1);
}

uint32_t TokenTable::Add(const Token& token) {
  const auto id = static_cast<uint32_t>(size());
  if (2 * size() >= slots_.size()) Resize(2 * size());
  Place({token.head, token.hash, id + 1});
  text_ += token.text;
  starts_.push_back(text_.size());
  return id;
}

void TokenTable::Clear() {
  std::fill(slots_.begin(), slots_.end(), Slot{});
  text_.clear();
  starts_.resize(1);
}

void TokenTable::Resize(size_t tokens) {
  constexpr size_t kMinSlots = 1024;
  const simd::AlignedArray<Slot> old = std::exchange(
      slots_, simd::AlignedArray<Slot>(std::bit_ceil(std::max(2 * tokens, kMinSlots))));
  mask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.id_plus_one != 0) Place(slot);
  }
}

void TokenTable::Place(const Slot& slot) {
  size_t index = slot.hash & mask_;
  while (slots_[index].id_plus_one != 0) index = (index + 1) & mask_;
  slots_[index] = slot;
}

}  // namespace latent::fasttext
