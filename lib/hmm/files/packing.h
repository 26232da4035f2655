// Packs sequences into a chunk file, and turns chunk files back into text.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/context.h"
#include "lib/hmm/files/input/sequence_options.h"

namespace latent::hmm {

// FASTA has a version of its own, so where it meets other input, one file ends and another begins.
void PackSequences(const std::vector<std::string>& paths, SequenceOptions options,
                   size_t chunk_size, const formats::ByteSink& sink, data::Context& context);

// For `options.unchunk`. Writes a line for each sequence, or with `options.tokens` for each symbol.
// Any `begin` is called before the first bytes of each sequence.
void UnpackSequences(const std::vector<std::string>& paths, const SequenceOptions& options,
                     bool names, const formats::ByteSink& sink, data::Context& context,
                     const std::function<void(const formats::SequenceName&)>& begin = nullptr);

}  // namespace latent::hmm
