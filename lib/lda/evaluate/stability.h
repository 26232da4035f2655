// How far two trainings agree on their topics.
#pragma once

#include <cstdint>
#include <vector>

namespace latent::lda {

// The share of the top terms that the topics have in common, once they are matched one to one.
double Agreement(const std::vector<std::vector<uint32_t>>& a,
                 const std::vector<std::vector<uint32_t>>& b);

}  // namespace latent::lda
