// One occurrence of a term in a document.
#pragma once

#include <cstdint>

namespace latent::lda::gibbs {

struct Token {
  uint32_t document;
  uint32_t term;
};

}  // namespace latent::lda::gibbs
