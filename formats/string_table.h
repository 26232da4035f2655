// The one table from strings to dense ids, which count from 0 in the order of arrival. A string of
// up to eight bytes is found with one memory access, which a general-purpose map cannot offer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace latent::formats {

// A string of any bytes, with what a table needs to find it quickly.
struct HashedString {
  std::string_view text;
  uint64_t head = 0;  // The first eight bytes, padded with zeros.
  uint32_t hash = 0;  // The top four bits are the size, or 9 for any longer string.

  HashedString() = default;
  explicit HashedString(std::string_view bytes) : HashedString(bytes, Load(bytes)) {}
  HashedString(std::string_view bytes, uint64_t first_bytes) : text(bytes), head(first_bytes) {
    uint64_t state = Mix(head);
    if (text.size() > sizeof head) {
      const char* last = text.end() - sizeof head;
      for (const char* next = text.begin() + sizeof head; next < last; next += sizeof head) {
        state = Mix(state ^ Load({next, sizeof head}));
      }
      state = Mix(state + Load({last, sizeof head}) + text.size());
    }
    hash = (state & 0x0FFFFFFF) | std::min(text.size(), sizeof head + 1) << 28;
  }

  // Up to eight bytes from the front of `bytes`, padded with zeros.
  static uint64_t Load(std::string_view bytes) {
    uint64_t word = 0;
    if (bytes.size() >= sizeof word) {
      std::memcpy(&word, bytes.data(), sizeof word);
    } else {
      for (size_t i = 0; i < bytes.size(); ++i)
        word |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
    }
    return word;
  }

 private:
  static uint64_t Mix(uint64_t value) {
    const __uint128_t product = __uint128_t{value} * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
};

// `Array` holds the slots, so that a large table can have huge pages. Threads may call the const
// members at once.
template <template <class...> class Array>
class BasicStringTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit BasicStringTable(size_t expected_strings = 0) {
    Resize(expected_strings);
    starts_.reserve(expected_strings + 1);
  }

  uint32_t size() const { return starts_.size() - 1; }

  // The view lives until the next Add.
  std::string_view operator[](uint32_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  void Prefetch(const HashedString& key) const { __builtin_prefetch(&slots_[key.hash & mask_]); }

  uint32_t Find(std::string_view text) const { return Find(HashedString(text)); }
  uint32_t Find(const HashedString& key) const {
    for (size_t index = key.hash & mask_;; index = (index + 1) & mask_) {
      const Slot& slot = slots_[index];
      const uint32_t id = slot.id_plus_one - 1;
      if (id == kAbsent) return kAbsent;
      if (slot.head == key.head && slot.hash == key.hash &&
          (key.text.size() <= sizeof key.head || (*this)[id] == key.text)) {
        return id;
      }
    }
  }

  // The id of a string, which is copied if it is new.
  uint32_t Add(std::string_view text) { return Add(HashedString(text)); }
  uint32_t Add(const HashedString& key) {
    if (const uint32_t id = Find(key); id != kAbsent) return id;
    if (SlotsFor(size() + 1) > slots_.size()) Resize(size() + 1);
    text_ += key.text;
    starts_.push_back(text_.size());
    Place({key.head, key.hash, size()});
    return size() - 1;
  }

  void Clear() {
    std::fill(slots_.begin(), slots_.end(), Slot{});
    text_.clear();
    starts_.resize(1);
  }

 private:
  struct Slot {
    uint64_t head;
    uint32_t hash;
    uint32_t id_plus_one;  // Zero in an empty slot.
  };

  // A table that fits in the cache is kept emptier, so that the first probe nearly always hits.
  static size_t SlotsFor(size_t strings) {
    return std::max(2 * strings, 8 * std::clamp<size_t>(strings, 32, 2048));
  }

  void Resize(size_t strings) {
    const Array<Slot> old = std::exchange(slots_, Array<Slot>(std::bit_ceil(SlotsFor(strings))));
    mask_ = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.id_plus_one != 0) Place(slot);
    }
  }

  void Place(const Slot& slot) {
    size_t index = slot.hash & mask_;
    while (slots_[index].id_plus_one != 0) index = (index + 1) & mask_;
    slots_[index] = slot;
  }

  Array<Slot> slots_;
  size_t mask_ = 0;
  std::string text_;
  std::vector<size_t> starts_ = {0};
};

using StringTable = BasicStringTable<std::vector>;

}  // namespace latent::formats
