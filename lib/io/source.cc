#include "lib/io/source.h"

#include <utility>

namespace latent::io {

size_t BufferedSource::Read(std::span<char> buffer) {
  if (buffered().empty()) return ReadSource(buffer);
  const size_t count = buffered().copy(buffer.data(), buffer.size());
  Skip(count);
  return count;
}

void BufferedSource::Forget() {
  Skip(buffered().size());
  ended_ = false;
}

bool BufferedSource::Fill() {
  constexpr size_t kReadSize = 64 << 10;
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kReadSize);
  buffer_.resize(kept + ReadSource(std::span(buffer_).subspan(kept)));
  return buffer_.size() > kept;
}

bool BufferedSource::StartsWith(std::string_view prefix) {
  while (buffered().size() < prefix.size() && prefix.starts_with(buffered()) && Fill()) {
  }
  return buffered().starts_with(prefix);
}

size_t BufferedSource::ReadSource(std::span<char> buffer) {
  if (ended_ || buffer.empty()) return 0;
  const size_t count = source_->Read(buffer);
  ended_ = count == 0;
  return count;
}

}  // namespace latent::io
