// Bytes that are written once and read again: in memory while they are few, then on disk.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "lib/io/descriptor.h"

namespace latent::io {

// The file has no name, so it vanishes with the process however that ends.
class Spool {
 public:
  // An empty `folder` means $TMPDIR, or /tmp.
  explicit Spool(size_t memory_limit, std::string folder = "");

  uint64_t size() const { return size_; }

  void Append(std::string_view bytes);

  // Forgets all but the first `size` bytes.
  void Truncate(uint64_t size);

  // Fills the buffer with bytes appended earlier. Threads may read at once, but not during Append.
  void ReadAt(uint64_t offset, std::span<char> buffer) const;

  template <class T>
  void ReadArrayAt(uint64_t offset, std::span<T> values) const {
    static_assert(std::is_trivially_copyable_v<T>);
    ReadAt(offset, {reinterpret_cast<char*>(values.data()), values.size_bytes()});
  }

 private:
  size_t memory_limit_;
  std::string folder_;
  uint64_t size_ = 0;
  std::string memory_;              // The first bytes,
  std::optional<Descriptor> file_;  // the next,
  std::string tail_;                // and the last, until they are worth a system call.
};

// An array of bytes in such a file, which takes the process's memory only while it is in use.
class MappedSpool {
 public:
  // `size` is above 0.
  MappedSpool(size_t size, std::string folder);
  ~MappedSpool();
  MappedSpool(const MappedSpool&) = delete;
  MappedSpool& operator=(const MappedSpool&) = delete;

  std::span<char> bytes() const { return bytes_; }

  // Leaves all pages to the page cache, until they are touched again. Other threads may be using
  // them.
  void Release() const;

 private:
  std::span<char> bytes_;
};

}  // namespace latent::io
