// The flags that say how sequences are read and decoded, for the tools that take them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/memory_flags.h"
#include "lib/hmm/files/input/sequence_options.h"

namespace latent::cli {

// INPUT..., -i and the flags that say how they are read. With `model_path`, MODEL comes before
// INPUT unless -m names it; the tool checks that one of them did. `needs_model` says
// whether the flags that were declared earlier leave a place for it.
void DeclareSequenceInputs(
    Command& command, std::vector<std::string>& paths, hmm::SequenceOptions& options,
    std::string* model_path = nullptr,
    const std::function<bool()>& needs_model = [] { return true; });

// The flags for files in which each row is a frame.
void DeclareSeriesFlags(Command& command, hmm::SequenceOptions& options);
// Refuses those of both kinds that do not suit what the model emits.
void CheckInputFlags(const Command& command, bool has_measurements);

// --unknown, which also applies to empty cells.
Flag& DeclareUnknownSymbols(Command& command, hmm::SequenceOptions& options);

// --chunk-size, and Mahout's names for it.
void DeclareChunkSize(Command& command, size_t& chunk_size, const std::string& help);

// --max-memory, and --temp-dir with Mahout's names for it.
void DeclareMemoryFlags(Command& command);
// Once those and the threads are known.
void PrepareMemory(Command& command);

}  // namespace latent::cli
