// The assignment problem, by the Hungarian method with potentials.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace latent::simd {

// A column of its own for each row of a square matrix, so that the sum of their gains is highest.
std::vector<uint32_t> BestAssignment(std::span<const int64_t> gains, size_t size);

}  // namespace latent::simd
