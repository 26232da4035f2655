// Numbers distinct tokens in order of arrival. A token of under eight bytes is found with one
// memory access, which a general-purpose map of strings cannot offer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/token.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

class TokenTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit TokenTable(size_t expected_tokens = 0);

  size_t size() const { return starts_.size() - 1; }

  // The view lives until the next Add.
  std::string_view operator[](uint32_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  void Prefetch(const Token& token) const { __builtin_prefetch(&slots_[token.hash & mask_]); }

  uint32_t Find(const Token& token) const {
    for (size_t index = token.hash & mask_;; index = (index + 1) & mask_) {
      const Slot& slot = slots_[index];
      const uint32_t id = slot.id_plus_one - 1;
      if (id == kAbsent) return kAbsent;
      if (slot.head == token.head && slot.hash == token.hash &&
          (token.text.size() < sizeof token.head || (*this)[id] == token.text)) {
        return id;
      }
    }
  }

  // Copies a token that is not in the table, and returns its number.
  uint32_t Add(const Token& token);

  void Clear();

 private:
  struct Slot {
    uint64_t head;
    uint32_t hash;
    uint32_t id_plus_one;  // Zero in an empty slot.
  };

  void Resize(size_t tokens);
  void Place(const Slot& slot);

  simd::AlignedArray<Slot> slots_;
  size_t mask_ = 0;
  std::string text_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace latent::fasttext
