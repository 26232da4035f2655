// The fast path's loops over words: finding them, and adding up their terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lib/fasttext/predict/term.h"

namespace latent::fasttext {

// FindWords reads whole blocks of this size, and writes up to this many offsets too many.
inline constexpr size_t kScanBlock = 64;

// Writes the offsets at which each word starts and ends, and returns the number of words. The size
// of `text` is a multiple of kScanBlock, and its last byte is a separator.
size_t FindWords(std::string_view text, uint32_t* edges);

// Adds the sums of the first `count` terms to `subtotal`, in order, and so alike on every target.
// Its size is whole cache lines. The next `count` terms, which must exist, are prefetched.
void AddTerms(const Term* const* terms, size_t count, std::span<float> subtotal);

// Adds `subtotal` to `total` and clears it. Returns the Euclidean norm of the total.
double Carry(std::span<float> subtotal, double* total);

}  // namespace latent::fasttext
