// Turns a name from the data into that of a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace latent::formats {

// The result is one visible entry of a folder: bytes that could lead elsewhere, hide it or make it
// a flag are spelt as in %2F. A long name is cut, and told from others by `number`.
std::string SafeFileName(std::string_view name, uint64_t number);

}  // namespace latent::formats
