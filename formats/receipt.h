// The receipt of a finished shard: which input and which job made which files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes.h"

namespace latent::formats {

struct Receipt {
  // What shows, without reading it, that the input has not been touched.
  struct Stamp {
    uint64_t path = 0;  // A digest.
    uint64_t size = 0;
    int64_t modified = 0;  // These two are in nanoseconds.
    int64_t changed = 0;

    bool operator==(const Stamp&) const = default;
  };
  struct File {
    std::string name;  // Below the folder of the outputs.
    uint64_t size = 0;
  };

  uint64_t job = 0;    // A digest of the models and the rules,
  uint64_t input = 0;  // and one of the input's bytes.
  Stamp stamp;
  std::vector<File> files;
  std::string counts;       // The job's own.
  std::string first_fault;  // Of the records that were skipped.
};

void WriteReceipt(const Receipt& receipt, const ByteSink& sink);

// The bytes start on an 8-byte boundary. Throws a FormatError.
Receipt ParseReceipt(std::string_view bytes);

}  // namespace latent::formats
