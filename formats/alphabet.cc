#include "formats/alphabet.h"

#include <cmath>

#include "formats/text.h"

namespace latent::formats {

Alphabet Alphabet::Numbers(size_t count) {
  Alphabet alphabet;
  for (size_t i = 0; i < count; ++i) alphabet.Add(std::to_string(i));
  alphabet.is_numbers_ = true;
  return alphabet;
}

uint32_t Alphabet::Add(std::string_view name) {
  if (const uint32_t id = Find(name); id != kAbsent) return id;
  const uint32_t id = names_.size();
  names_.emplace_back(name);
  if (name.size() == 1) {
    single_bytes_[static_cast<uint8_t>(name[0])] = id;
  } else {
    longer_names_.emplace(name, id);
  }
  return id;
}

uint32_t Alphabet::FindLonger(std::string_view name) const {
  if (!is_numbers_) {
    const auto found = longer_names_.find(name);
    return found == longer_names_.end() ? kAbsent : found->second;
  }
  if (const auto id = ParseNumber<uint32_t>(name)) return *id < size() ? *id : kAbsent;
  const double number = ParseNumber<double>(name).value_or(-1);
  const bool is_id = number >= 0 && number < size() && number == std::floor(number);
  return is_id ? static_cast<uint32_t>(number) : kAbsent;
}

}  // namespace latent::formats
