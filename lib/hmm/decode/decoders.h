// What every way of decoding is asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "formats/hmm/sequences/chunk_file.h"
#include "lib/data/error_counter.h"

namespace latent::hmm {

inline constexpr size_t kNoMemoryLimit = SIZE_MAX;

struct DecodeOptions {
  // None of these four changes the result.
  int threads = 1;
  size_t chunk_size = formats::kDefaultChunkSize;  // The most symbols that are decoded at a time.
  size_t max_memory = kNoMemoryLimit;              // The peak resident bytes of the whole process.
  std::string temp_dir;                            // If empty, $TMPDIR or /tmp.

  // For a sequence that no path can produce. One that is skipped is written without any states.
  data::ErrorPolicy errors;

  bool scores = false;  // Whether to call the writer's Score. A skipped sequence's are impossible.

  std::function<void()> flush = [] {};  // Called when the writer has all that is ready.
};

}  // namespace latent::hmm
