// Draws sequences from a model.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/context.h"
#include "lib/hmm/frames.h"

namespace latent::hmm {

struct SampleOptions {
  uint64_t count = 1;
  uint64_t length = 100;
  uint64_t seed = 0;
};

using SampleSink =
    std::function<void(const formats::Piece& piece, Frames frames, std::span<const State> states)>;

// Hands over the sequences "sample:1", "sample:2" and so on, in order, with their true states. A
// higher count or length only adds to what a lower one gives. Given likelihoods have nothing to
// draw from, and are an OptionError.
void SampleSequences(const formats::HmmParameters& model, const SampleOptions& options,
                     const SampleSink& sink, data::Context& context);

}  // namespace latent::hmm
