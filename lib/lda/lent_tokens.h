// Tokens that training counts in a topic although no document has them.
#pragma once

#include <cstdint>

namespace latent::lda {

// The model leaves these tokens out.
struct LentTokens {
  uint32_t term;
  uint32_t topic;
  float tokens;
};

}  // namespace latent::lda
