// What the module of ICU offers. It throws nothing, and uses no type of the C++ library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace latent::lda {

struct WordBreaks {
  void* (*open)();  // A breaker for one thread, or null.
  void (*close)(void* breaker);
  // Writes where each word of the UTF-8 text ends, and returns how many there are, or -1. `ends`
  // has room for one for each byte.
  int32_t (*find)(void* breaker, const char* text, size_t size, int32_t* ends);
};

}  // namespace latent::lda
