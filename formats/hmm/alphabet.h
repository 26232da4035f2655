// The names of a model's symbols or states, numbered from 0 in the order they were added.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/string_table.h"
#include "formats/text.h"

namespace latent::formats {

class Alphabet {
 public:
  static constexpr uint32_t kAbsent = StringTable::kAbsent;

  Alphabet() { single_bytes_.fill(kAbsent); }
  // The names "0", "1" and so on. Find also knows them in other spellings, such as 01 and 1.0.
  static Alphabet Numbers(size_t count) {
    Alphabet alphabet;
    for (size_t i = 0; i < count; ++i) alphabet.Add(std::to_string(i));
    alphabet.is_numbers_ = true;
    return alphabet;
  }

  size_t size() const { return table_.size(); }
  bool is_numbers() const { return is_numbers_; }
  std::string_view operator[](uint32_t id) const { return table_[id]; }  // Until the next Add.
  std::vector<std::string> Names() const {
    std::vector<std::string> names(size());
    for (uint32_t id = 0; id < size(); ++id) names[id] = table_[id];
    return names;
  }

  // The number of `name`, or kAbsent.
  uint32_t Find(std::string_view name) const {
    if (name.size() == 1) return FindByte(name[0]);
    const uint32_t id = table_.Find(name);
    if (id != kAbsent || !is_numbers_) return id;
    const double number = ParseNumber<double>(name).value_or(-1);
    const bool is_id = number >= 0 && number < size() && number == std::floor(number);
    return is_id ? static_cast<uint32_t>(number) : kAbsent;
  }
  // These shortcuts for scanners know no other spellings.
  uint32_t FindByte(char name) const { return single_bytes_[static_cast<uint8_t>(name)]; }
  uint32_t FindHashed(const HashedString& name) const { return table_.Find(name); }

  // The number of `name`, which is added if it is new.
  uint32_t Add(std::string_view name) {
    const uint32_t id = table_.Add(name);
    if (name.size() == 1) single_bytes_[static_cast<uint8_t>(name[0])] = id;
    return id;
  }

 private:
  StringTable table_;
  std::array<uint32_t, 256> single_bytes_;
  bool is_numbers_ = false;
};

}  // namespace latent::formats
