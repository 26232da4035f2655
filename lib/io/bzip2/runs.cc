#include "lib/io/bzip2/runs.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace latent::io::bzip2 {
namespace {

constexpr size_t kRun = 4;

// Whether kRun equal bytes start at any of the next eight.
bool HasRun(const char* bytes) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const auto load = [bytes](size_t offset) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + offset, sizeof word);
    return word;
  };
  const uint64_t changes = (load(0) ^ load(1)) | (load(0) ^ load(2)) | (load(0) ^ load(3));
  return ((changes - kEachByte) & ~changes & 0x80 * kEachByte) != 0;
}

}  // namespace

size_t RunExpander::Read(std::span<char> buffer) {
  size_t size = 0;
  while (true) {
    const size_t copied = plain_.copy(buffer.data() + size, buffer.size() - size);
    plain_.remove_prefix(copied);
    size += copied;
    const size_t filled = std::min(repeats_, buffer.size() - size);
    std::fill_n(buffer.data() + size, filled, repeated_);
    repeats_ -= filled;
    size += filled;
    if (size == buffer.size() || rest_.empty()) return size;
    FindNextRun();
  }
}

void RunExpander::FindNextRun() {
  size_t start = 0;
  while (start + 8 + kRun <= rest_.size() && !HasRun(&rest_[start])) start += 8;
  const std::string_view tail = rest_.substr(start);
  for (size_t i = 1, length = 1; i + 1 < tail.size(); ++i) {
    length = tail[i] == tail[i - 1] ? length + 1 : 1;
    if (length < kRun) continue;
    plain_ = rest_.substr(0, start + i + 1);
    repeated_ = tail[i];
    repeats_ = static_cast<uint8_t>(tail[i + 1]);
    rest_ = tail.substr(i + 2);
    return;
  }
  plain_ = std::exchange(rest_, {});
}

void RunCollapser::Append(std::string_view contents) {
  for (const char byte : contents) {
    length_ = byte == last_ && length_ < kRun + UINT8_MAX ? length_ + 1 : 1;
    last_ = byte;
    if (length_ <= kRun) text_ += byte;
    if (length_ == kRun) text_ += '\0';
    if (length_ > kRun) text_.back() = static_cast<char>(length_ - kRun);
  }
}

}  // namespace latent::io::bzip2
