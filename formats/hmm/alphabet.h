// The names of a model's symbols or states, numbered from 0 in the order they were added.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

class Alphabet {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Alphabet() { single_bytes_.fill(kAbsent); }

  // The names "0", "1" and so on. Find also knows them in other spellings, such as 01 and 1.0.
  static Alphabet Numbers(size_t count);

  size_t size() const { return names_.size(); }
  bool is_numbers() const { return is_numbers_; }
  const std::string& operator[](uint32_t id) const { return names_[id]; }
  std::span<const std::string> names() const { return names_; }

  // The number of `name`, or kAbsent.
  uint32_t Find(std::string_view name) const;

  // Shortcuts for scanners, which know no other spellings. A short name has at most 7 bytes, and
  // comes as a little-endian number.
  uint32_t FindByte(char name) const { return single_bytes_[static_cast<uint8_t>(name)]; }
  uint32_t FindShort(uint64_t name, size_t size) const {
    const uint64_t key = ShortKey(name, size);
    size_t slot = FirstSlot(key);
    while (slots_[slot].key != key && slots_[slot].id != kAbsent) slot = NextSlot(slot);
    return slots_[slot].id;
  }

  // The number of `name`, which is added if it is new.
  uint32_t Add(std::string_view name);

 private:
  static constexpr size_t kMaxShortNameBytes = 7;

  // The key of a short name is the name and its size. That of a longer one is a hash.
  struct Slot {
    uint64_t key = 0;
    uint32_t id = kAbsent;
  };

  static uint64_t ShortKey(uint64_t name, uint64_t size) { return name | size << 56; }
  static uint64_t Key(std::string_view name);
  size_t FirstSlot(uint64_t key) const { return key * 0x9E3779B97F4A7C15 >> (64 - slot_bits_); }
  size_t NextSlot(size_t slot) const { return (slot + 1) & (slots_.size() - 1); }
  void Index(uint32_t id);

  std::vector<std::string> names_;
  std::array<uint32_t, 256> single_bytes_;
  int slot_bits_ = 8;
  std::vector<Slot> slots_ = std::vector<Slot>(size_t{1} << slot_bits_);
  bool is_numbers_ = false;
};

}  // namespace latent::formats
