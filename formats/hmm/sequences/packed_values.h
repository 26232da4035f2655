// Arrays of small numbers, stored in 1, 2, 4, 8, 16 or 32 bits each, lowest bits first.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/bytes.h"

namespace latent::formats {

// Appends one byte that gives the narrowest width that fits, then the values.
void PackValues(std::span<const uint32_t> values, std::string& bytes);

// Reads what PackValues wrote for `count` values, replacing the contents of `values`.
void UnpackValues(ByteReader& reader, uint32_t count, std::vector<uint32_t>& values);

}  // namespace latent::formats
