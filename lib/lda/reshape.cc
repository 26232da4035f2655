#include "lib/lda/reshape.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "lib/lda/term_map.h"
#include "lib/parallel/resources.h"

namespace latent::lda {

std::vector<uint32_t> FirstTerms(uint32_t count) {
  std::vector<uint32_t> terms(count);
  std::iota(terms.begin(), terms.end(), 0);
  return terms;
}

formats::TopicModel Reshaped(const formats::TopicModel& model, std::span<const uint32_t> sources,
                             uint32_t topics, float factor) {
  constexpr float kNegligible = 1e-20F;  // Years of forgetting would make it subnormal, and slow.
  parallel::RequireMemory(1.0 * sources.size() * topics * sizeof(float),
                          fmt::format("a model of {} topics by {} terms", topics, sources.size()));
  const auto counts = std::make_shared<std::vector<float>>(sources.size() * topics);
  for (size_t term = 0; term < sources.size(); ++term) {
    if (sources[term] == kAbsent) continue;
    std::ranges::transform(model.CountsOf(sources[term]), &(*counts)[term * topics],
                           [&](float count) { return count > kNegligible ? count * factor : 0; });
  }
  return {.topics = topics,
          .terms = static_cast<uint32_t>(sources.size()),
          .eta = model.eta,
          .alpha = model.alpha,
          .counts = *counts,
          .storage = counts};
}

}  // namespace latent::lda
