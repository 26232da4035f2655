// Baum-Welch from start to finish: loads the first model, reads the sequences and fits them.
#pragma once

#include <string>
#include <vector>

#include "lib/hmm/files/sequence_options.h"
#include "lib/hmm/train/baum_welch.h"

namespace latent::hmm {

// With an `initial_path`, the sequences are read with that model's symbols, and `options.states`
// is 0 or must agree with it.
formats::HmmParameters TrainOnFiles(const std::vector<std::string>& paths,
                                    const SequenceOptions& reading, const std::string& initial_path,
                                    TrainOptions options, data::Observer& observer);

}  // namespace latent::hmm
