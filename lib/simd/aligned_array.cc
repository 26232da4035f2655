#include "lib/simd/aligned_array.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace latent::simd {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr size_t kHugePage = 2 << 20;

}  // namespace

void* AllocateZeroed(size_t count, size_t item_size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, item_size, &bytes)) throw std::bad_alloc();
  if (bytes < kHugePage) return std::memset(::operator new(bytes, kCacheLine), 0, bytes);

  if (bytes > SIZE_MAX - kHugePage) throw std::bad_alloc();
  bytes = RoundUp(bytes, kHugePage);  // Linux aligns only such a mapping to huge pages.
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  madvise(block, bytes, MADV_HUGEPAGE);  // Only a hint.
  return block;
}

void FreeZeroed(void* block, size_t bytes) {
  if (bytes < kHugePage) {
    ::operator delete(block, kCacheLine);
  } else {
    munmap(block, RoundUp(bytes, kHugePage));
  }
}

}  // namespace latent::simd
