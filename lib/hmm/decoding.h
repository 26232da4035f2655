// What every way of decoding is asked for, and what it tells besides the states.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "formats/chunk_file.h"
#include "formats/sequence.h"
#include "lib/data/incidents.h"
#include "lib/data/sequence_reader.h"

namespace latent::hmm {

inline constexpr size_t kDefaultMaxMemory = 256 << 20;

// The scores are natural logarithms, and minus infinity for a sequence that was skipped.
struct SequenceScores {
  formats::SequenceName name;
  uint64_t length = 0;
  double path = 0;        // Of the symbols together with their best path.
  double likelihood = 0;  // Of the symbols, over all paths.
};

struct DecodeOptions {
  // None of these four changes the result.
  int threads = 1;
  size_t chunk_size = formats::kDefaultChunkSize;  // The most symbols that are decoded at a time.
  size_t max_memory = kDefaultMaxMemory;           // The peak resident bytes of the whole process.
  std::string temp_dir;                            // If empty, $TMPDIR or /tmp.

  // For a sequence that no path can produce. One that is skipped is written without any states.
  data::OnError on_error = data::OnError::kFail;

  // These are called one at a time, like the writer and in step with it.
  std::function<void(const data::SequenceBatch&)> on_batch;  // Before any of its states.
  std::function<void(const SequenceScores&)> on_scores;      // Just before the writer's End.
  std::function<void()> flush = [] {};  // When the writer has all that is ready.
};

}  // namespace latent::hmm
