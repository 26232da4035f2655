// The names of a model's symbols or states, numbered from 0 in the order they were added.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace latent::formats {

class Alphabet {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;
  static constexpr size_t kLongestName = 4096;

  Alphabet() { single_bytes_.fill(kAbsent); }

  // The names "0", "1" and so on. Find also knows them in other spellings, such as 01 and 1.0.
  static Alphabet Numbers(size_t count);

  size_t size() const { return names_.size(); }
  bool is_numbers() const { return is_numbers_; }
  const std::string& operator[](uint32_t id) const { return names_[id]; }
  std::span<const std::string> names() const { return names_; }

  // The number of `name`, or kAbsent.
  uint32_t Find(std::string_view name) const {
    return name.size() == 1 ? single_bytes_[static_cast<uint8_t>(name[0])] : FindLonger(name);
  }

  // The number of `name`, which is added if it is new.
  uint32_t Add(std::string_view name);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  uint32_t FindLonger(std::string_view name) const;

  std::vector<std::string> names_;
  std::array<uint32_t, 256> single_bytes_;
  std::unordered_map<std::string, uint32_t, Hash, std::equal_to<>> longer_names_;
  bool is_numbers_ = false;
};

}  // namespace latent::formats
