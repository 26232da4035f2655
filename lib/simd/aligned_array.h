// Storage for kernels: zeroed, aligned to a cache line, and on huge pages when large.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "lib/simd/rounding.h"

namespace latent::simd {

// The floats in the widest vector of any target. Rows padded to a multiple need no tail loop.
inline constexpr size_t kMaxFloatLanes = 16;

// Both serve AlignedArray. Large blocks take up memory only as their pages are touched.
void* AllocateZeroed(size_t count, size_t item_size);
void FreeZeroed(void* block, size_t bytes);

template <class T>
class AlignedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  AlignedArray() = default;
  explicit AlignedArray(size_t size)
      : items_(static_cast<T*>(AllocateZeroed(size, sizeof(T))), Deleter{size}) {}

  size_t size() const { return items_ ? items_.get_deleter().size : 0; }
  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size(); }
  const T* end() const { return data() + size(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

  // For scratch space: makes room for `size` items. Growing discards the contents.
  void Reserve(size_t size) {
    if (size > this->size()) *this = AlignedArray(size + size / 4);
  }

 private:
  struct Deleter {
    size_t size;
    void operator()(T* items) const { FreeZeroed(items, size * sizeof(T)); }
  };

  std::unique_ptr<T, Deleter> items_;
};

}  // namespace latent::simd
