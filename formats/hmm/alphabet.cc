#include "formats/hmm/alphabet.h"

#include <cmath>
#include <functional>

#include "formats/text.h"

namespace latent::formats {
namespace {

uint32_t ParseId(std::string_view name, size_t count) {
  const double number = ParseNumber<double>(name).value_or(-1);
  const bool is_id = number >= 0 && number < count && number == std::floor(number);
  return is_id ? static_cast<uint32_t>(number) : Alphabet::kAbsent;
}

}  // namespace

Alphabet Alphabet::Numbers(size_t count) {
  Alphabet alphabet;
  for (size_t i = 0; i < count; ++i) alphabet.Add(std::to_string(i));
  alphabet.is_numbers_ = true;
  return alphabet;
}

uint32_t Alphabet::Find(std::string_view name) const {
  if (name.size() == 1) return FindByte(name[0]);
  const uint64_t key = Key(name);
  for (size_t slot = FirstSlot(key); slots_[slot].id != kAbsent; slot = NextSlot(slot)) {
    const auto [other_key, id] = slots_[slot];
    if (other_key == key && (name.size() <= kMaxShortNameBytes || names_[id] == name)) return id;
  }
  return is_numbers_ ? ParseId(name, size()) : kAbsent;
}

uint32_t Alphabet::Add(std::string_view name) {
  if (const uint32_t id = Find(name); id != kAbsent) return id;
  const uint32_t id = names_.size();
  names_.emplace_back(name);
  if (name.size() == 1) single_bytes_[static_cast<uint8_t>(name[0])] = id;

  // A table that fits in the cache is kept emptier, so that the first probe nearly always hits.
  const size_t slots_per_name = size() <= 2048 ? 8 : 2;
  if (size() * slots_per_name > slots_.size()) {
    slots_.assign(size_t{1} << ++slot_bits_, {});
    for (uint32_t earlier = 0; earlier < id; ++earlier) Index(earlier);
  }
  Index(id);
  return id;
}

uint64_t Alphabet::Key(std::string_view name) {
  if (name.size() > kMaxShortNameBytes) return std::hash<std::string_view>()(name) | 1ULL << 63;
  uint64_t bytes = 0;
  for (size_t i = 0; i < name.size(); ++i)
    bytes |= uint64_t{static_cast<uint8_t>(name[i])} << 8 * i;
  return ShortKey(bytes, name.size());
}

void Alphabet::Index(uint32_t id) {
  const uint64_t key = Key(names_[id]);
  size_t slot = FirstSlot(key);
  while (slots_[slot].id != kAbsent) slot = NextSlot(slot);
  slots_[slot] = {key, id};
}

}  // namespace latent::formats
