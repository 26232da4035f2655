// The numbers of states and symbols, and the length of a row that has a cell for each state.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/simd/rounding.h"

namespace latent::hmm {

using Symbol = uint32_t;
using State = uint32_t;

// Up to here a whole row fits in scalar registers, and is not padded.
inline constexpr size_t kFewStates = 4;
// Beyond, rows are padded to a multiple of this, with states that emit nothing.
inline constexpr size_t kRowMultiple = 8;

constexpr size_t RowLength(size_t states) {
  return states <= kFewStates ? states : simd::RoundUp(states, kRowMultiple);
}

}  // namespace latent::hmm
