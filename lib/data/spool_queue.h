// A queue of bytes of any length, in bounded memory.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "formats/byte_queue.h"
#include "lib/io/spool.h"

namespace latent::data {

// One thread may push while another pops.
class SpoolQueue final : public formats::ByteQueue {
 public:
  // An empty `folder` means $TMPDIR, or /tmp.
  explicit SpoolQueue(std::string folder, size_t memory_limit = 4 << 20);

  void Push(std::string_view bytes) override;
  std::string_view Pop() override;

 private:
  std::string folder_;
  size_t memory_limit_;

  std::mutex mutex_;
  std::optional<io::Spool> back_;  // Takes the pushes, and becomes the front when that is used up.

  std::optional<io::Spool> front_;
  uint64_t popped_ = 0;
  std::string buffer_;
};

}  // namespace latent::data
