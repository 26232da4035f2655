// Tells which form of text an input has, and gives the source that reads it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "lib/hmm/files/sequence_files.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/io/input.h"

namespace latent::hmm {

// The first sequences of a shard, if their lines are counted from its start.
struct UncountedLines {
  std::string stand_in;  // For the stem of their names.
  std::string stem;
  std::function<uint64_t()> lines_before;
};

// Null if the shard has none of the file's sequences. The input, the coder and the options must
// outlive the source. Sets `uncounted` if the source has such sequences.
std::unique_ptr<SequenceSource> OpenTextSource(const SequenceFile& file, io::Input& input,
                                               const SymbolCoder& coder,
                                               const SequenceOptions& options,
                                               UncountedLines& uncounted);

}  // namespace latent::hmm
