// Estimates a model whose states are tags and whose symbols are words, from tagged text.
#pragma once

#include <string>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/data/observer.h"

namespace latent::hmm {

// Any tag can follow any other. Besides the words, the symbols include the classes of
// formats/hmm/word_class.h, so that the model can tag any sentence.
formats::HmmParameters TrainTagger(const std::vector<std::string>& paths, data::Observer& observer);

}  // namespace latent::hmm
