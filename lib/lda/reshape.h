// A model's topics over other terms, so that it can be compared with another or trained further.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/lda/topic_model.h"

namespace latent::lda {

// 0, 1, and so on.
std::vector<uint32_t> FirstTerms(uint32_t count);

// A copy without words, whose term i has `factor` times the counts of sources[i], or none if that
// is kAbsent. Any topics beyond the model's own are empty.
formats::TopicModel Reshaped(const formats::TopicModel& model, std::span<const uint32_t> sources,
                             uint32_t topics, float factor = 1);

}  // namespace latent::lda
