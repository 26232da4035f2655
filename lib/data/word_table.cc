#include "lib/data/word_table.h"

#include <algorithm>
#include <functional>

namespace latent::data {

size_t WordTable::SlotOf(std::string_view word) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(word) & mask;
  while (slots_[slot] != kAbsent && (*this)[slots_[slot]] != word) slot = (slot + 1) & mask;
  return slot;
}

uint32_t WordTable::Add(std::string_view word) {
  uint32_t& slot = slots_[SlotOf(word)];
  if (slot != kAbsent) return slot;
  slot = size();
  text_ += word;
  starts_.push_back(text_.size());
  if (size() > slots_.size() / 2) {
    slots_.assign(2 * slots_.size(), kAbsent);
    for (uint32_t id = 0; id < size(); ++id) slots_[SlotOf((*this)[id])] = id;
  }
  return size() - 1;
}

void WordTable::Clear() {
  text_.clear();
  starts_.resize(1);
  std::fill(slots_.begin(), slots_.end(), kAbsent);
}

}  // namespace latent::data
