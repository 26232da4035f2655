// The models that Baum-Welch starts from. The starts take turns at four kinds of transitions, since
// EM seldom finds long segments from states that alternate, or the reverse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/hmm/hmm_parameters.h"

namespace latent::hmm {

// A model whose states are all twins: its transitions are even, and each state emits the symbols
// at their frequencies.
formats::HmmParameters FlatModel(const formats::Alphabet& symbols,
                                 const std::vector<uint64_t>& frequencies, size_t states);

// The start with this number, which keeps the zeros of `model`. The rows of `twins` are drawn anew,
// and those of the other states only move a little.
formats::HmmParameters Perturbed(formats::HmmParameters model, const std::vector<bool>& twins,
                                 uint64_t seed, uint32_t start);

// Which states EM failed to separate: each is like another in `initial`, and its emissions are
// still within `distance` of that one's in `fitted`.
std::vector<bool> FindTwins(const formats::HmmParameters& initial,
                            const formats::HmmParameters& fitted, double distance);

// The pairs of states whose fitted emissions are nearer the initial ones if they trade names.
size_t CountSwaps(const formats::HmmParameters& initial, const formats::HmmParameters& fitted);

}  // namespace latent::hmm
