#include "formats/bytes.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include "formats/format_error.h"

namespace latent::formats {

uint32_t Checksum(std::string_view bytes, uint32_t so_far) {
  if (bytes.empty())
    return so_far;  // The library takes a null pointer as a request to start again.
  return libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

std::string_view ByteReader::TakeUntilNul(std::string_view what) {
  const size_t length = rest_.find('\0');
  if (length == std::string_view::npos) CutShort(what);
  return Take(length + 1, 1, what).substr(0, length);
}

void ByteReader::CutShort(std::string_view what) {
  throw FormatError(fmt::format("truncated: the file ends inside {}", what));
}

}  // namespace latent::formats
