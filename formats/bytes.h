// Reads and writes little-endian binary fields, checking each size against the bytes left.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace latent::formats {

static_assert(std::endian::native == std::endian::little, "arrays are mapped, never byte-swapped");

// Where a writer sends its bytes. The view lives only for the call.
using ByteSink = std::function<void(std::string_view)>;

// The CRC-32 of gzip and PNG. Pass an earlier result as `so_far` to continue it.
uint32_t Checksum(std::string_view bytes, uint32_t so_far = 0);

template <class T>
std::string_view AsBytes(std::span<T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// The reverse, for bytes that are aligned for T.
template <class T>
std::span<const T> AsArray(std::string_view bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
void AppendField(std::string& bytes, T value) {
  bytes += AsBytes(std::span<const T>(&value, 1));
}

// A cursor over bytes that outlive it. `what` names the field in the FormatError that a read past
// the end throws, as in "the vocabulary".
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  size_t remaining() const { return rest_.size(); }

  template <class T>
  T Field(std::string_view what) {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, Take(1, sizeof(T), what).data(), sizeof(T));
    return value;
  }

  // The bytes of `count` items. Their product may overflow; that too is an error.
  std::string_view Take(uint64_t count, uint64_t item_size, std::string_view what) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > rest_.size()) CutShort(what);
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  // The text before the next NUL, which is skipped.
  std::string_view TakeUntilNul(std::string_view what);

 private:
  [[noreturn]] static void CutShort(std::string_view what);

  std::string_view rest_;
};

}  // namespace latent::formats
