// How a model was made. It follows from the data and the options alone, and never from a time, a
// host, a file's name or the form in which the data came.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "formats/bytes.h"

namespace latent::formats {

// Of this build of Latent.
std::string Version();

struct Provenance {
  std::string version = Version();
  std::string flags;
  uint64_t records = 0;                       // The documents or sequences that it learnt from.
  std::map<std::string, std::string> inputs;  // A checksum for each role, such as "documents".
  std::string parent;                         // The checksum of the model that it started from.

  bool operator==(const Provenance&) const = default;
};

// A JSON object on one line, and back.
std::string FormatProvenance(const Provenance& provenance);
Provenance ParseProvenance(std::string_view json);

// The CRC-32 of some bytes, or of all that `write` sends, in hexadecimal.
std::string HexChecksum(std::string_view bytes);
std::string HexChecksum(const std::function<void(const ByteSink&)>& write);

}  // namespace latent::formats
