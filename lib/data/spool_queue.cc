#include "lib/data/spool_queue.h"

#include <algorithm>
#include <utility>

namespace latent::data {

SpoolQueue::SpoolQueue(std::string folder, size_t memory_limit)
    : folder_(std::move(folder)), memory_limit_(memory_limit) {}

void SpoolQueue::Push(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  if (!back_) back_.emplace(memory_limit_ / 2, folder_);
  back_->Append(bytes);
}

std::string_view SpoolQueue::Pop() {
  constexpr uint64_t kMaxAtOnce = 64 << 10;
  if (!front_ || popped_ == front_->size()) {
    const std::lock_guard lock(mutex_);
    front_ = std::exchange(back_, std::nullopt);
    popped_ = 0;
    if (!front_) return {};
  }
  buffer_.resize(std::min(kMaxAtOnce, front_->size() - popped_));
  front_->ReadAt(popped_, buffer_);
  popped_ += buffer_.size();
  return buffer_;
}

}  // namespace latent::data
