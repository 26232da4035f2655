// Numbers words in the order in which they are first seen.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latent::data {

// Threads may call its const members at once.
class WordTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t size() const { return starts_.size() - 1; }
  // The view lives until the next Add.
  std::string_view operator[](uint32_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  uint32_t Find(std::string_view word) const { return slots_[SlotOf(word)]; }
  // Returns the word's number, whether or not it is new.
  uint32_t Add(std::string_view word);
  void Clear();

 private:
  size_t SlotOf(std::string_view word) const;

  std::string text_;
  std::vector<size_t> starts_ = {0};
  std::vector<uint32_t> slots_ = {kAbsent, kAbsent};  // A power of two, at most half full.
};

}  // namespace latent::data
