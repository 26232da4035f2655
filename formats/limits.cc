#include "formats/limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/format_error.h"

namespace latent::formats {

void RequireWithinLimit(uint64_t count, std::string_view things, uint64_t limit) {
  if (count <= limit) return;
  throw FormatError(fmt::format("{} {} are more than the limit of {}", count, things, limit));
}

void RequireBacked(uint64_t count, std::string_view things, uint64_t file_bytes) {
  if (file_bytes >= BytesToBack(count)) return;
  throw FormatError(fmt::format("{} {} are more than the limit of {} for so short a file", count,
                                things, std::max(kMaxOnTrust, file_bytes * kMaxPerByte)));
}

}  // namespace latent::formats
