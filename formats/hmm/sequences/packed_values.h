// Arrays of small numbers, stored in 1, 2, 4, 8, 16 or 32 bits each, lowest bits first.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/bytes.h"

namespace latent::formats {

// Appends one byte that gives the narrowest width that fits, then the values. With `allows_runs`,
// the bits above the lowest two are stored as runs if that is shorter, and the byte is 0. That
// keeps a genome near two bits a base, although it has stretches of lower case and of N.
void PackValues(std::span<const uint32_t> values, std::string& bytes, bool allows_runs = false);

// Reads what PackValues wrote for `count` values, replacing the contents of `values`.
void UnpackValues(ByteReader& reader, uint32_t count, std::vector<uint32_t>& values);

}  // namespace latent::formats
