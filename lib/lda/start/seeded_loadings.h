// Makes room for seeded topics among the groups of words that a start has found.
#pragma once

#include <cstddef>
#include <span>

#include "lib/lda/lent_tokens.h"

namespace latent::lda {

// `loadings` is terms by topics. A seeded topic gets the words of its prior, in place of the group
// that is most like those.
void SeedLoadings(size_t terms, std::span<const LentTokens> prior, std::span<float> loadings);

}  // namespace latent::lda
