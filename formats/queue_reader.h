// Takes items out of a ByteQueue, wherever its pops happen to cut them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/byte_queue.h"
#include "formats/bytes.h"

namespace latent::formats {

// What QueueReader::TakeSized reads.
inline void AppendSized(std::string& bytes, std::string_view text) {
  AppendField<uint64_t>(bytes, text.size());
  bytes += text;
}

// An item has been pushed before it is taken. Its view lives until the next call.
class QueueReader {
 public:
  explicit QueueReader(ByteQueue& queue) : queue_(queue) {}

  std::string_view Take(size_t size) {
    joined_.clear();
    while (joined_.size() + popped_.size() < size) PopMore();
    return Finish(size - joined_.size(), 0);
  }

  // Without its LF.
  std::string_view TakeLine() {
    joined_.clear();
    size_t end = 0;
    while ((end = popped_.find('\n')) == std::string_view::npos) PopMore();
    return Finish(end, 1);
  }

  template <class T>
  T Field() {
    return ByteReader(Take(sizeof(T))).Field<T>("an item");
  }
  std::string_view TakeSized() { return Take(Field<uint64_t>()); }

 private:
  void PopMore() {
    joined_ += popped_;
    popped_ = queue_.Pop();
    if (popped_.empty()) throw std::logic_error("an item is taken before it was queued");
  }

  std::string_view Finish(size_t size, size_t dropped) {
    const std::string_view last = popped_.substr(0, size);
    popped_.remove_prefix(size + dropped);
    return joined_.empty() ? last : joined_.append(last);
  }

  ByteQueue& queue_;
  std::string_view popped_;
  std::string joined_;
};

}  // namespace latent::formats
