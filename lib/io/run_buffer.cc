#include "lib/io/run_buffer.h"

#include <algorithm>
#include <cstring>

namespace latent::io {

std::string& RunBuffer::Restart() {
  bytes_.clear();
  runs_.clear();
  read_ = next_run_ = 0;
  return bytes_;
}

void RunBuffer::AppendCollapsingRuns(std::string_view bytes) {
  for (size_t at = 0; at + sizeof(Run) < bytes.size();) {
    if (std::memcmp(&bytes[at], &bytes[at + 1], sizeof(Run)) != 0) {
      ++at;
      continue;
    }
    const size_t end = std::min(bytes.find_first_not_of(bytes[at], at), bytes.size());
    bytes_ += bytes.substr(0, at + 1);
    runs_.push_back({static_cast<uint32_t>(bytes_.size()), static_cast<uint32_t>(end - at - 1)});
    bytes.remove_prefix(end);
    at = 0;
  }
  bytes_ += bytes;
}

size_t RunBuffer::Read(std::span<char> buffer) {
  std::span<char> room = buffer;
  while (!room.empty() && !is_read()) {
    const size_t plain =
        (next_run_ < runs_.size() ? runs_[next_run_].place : bytes_.size()) - read_;
    const size_t count = std::min(room.size(), plain > 0 ? plain : runs_[next_run_].repeats);
    if (plain > 0) {
      read_ += bytes_.copy(room.data(), count, read_);
    } else {
      std::fill_n(room.begin(), count, bytes_[read_ - 1]);
      if ((runs_[next_run_].repeats -= count) == 0) ++next_run_;
    }
    room = room.subspan(count);
  }
  return buffer.size() - room.size();
}

}  // namespace latent::io
