#include "lib/lda/variational/fitter.h"

#include <algorithm>

namespace latent::lda {

void Prefetch(const float* row, size_t topics) {
  constexpr size_t kFloatsPerLine = 16;
  constexpr size_t kLongest = 128;  // The hardware follows a longer row by itself.
  for (size_t k = 0; k < std::min(topics, kLongest); k += kFloatsPerLine) {
    __builtin_prefetch(row + k);
  }
}

std::span<const DocTermEntry> Fitter::Fit(const TopicView& view, FitLimits limits,
                                          std::span<const TermWeight> terms, float* mix) {
  const std::span<DocTermEntry> pairings = Pairings(terms.size());
  for (size_t i = 0; i < terms.size(); ++i) {
    pairings[i] = {.word = view.Row(terms[i].term), .weight = terms[i].weight};
    Prefetch(pairings[i].word, view.scale.topics);
  }
  FitDocument(view.scale, view.alpha, limits, pairings, mix,
              Scratch(view.scale.topics, terms.size()));
  return pairings;
}

std::span<DocTermEntry> Fitter::Pairings(size_t count) {
  pairings_.resize(std::max(pairings_.size(), count));
  return {pairings_.data(), count};
}

float* Fitter::Scratch(size_t topics, size_t pairings) {
  scratch_.Reserve(ScratchSize(topics, pairings));
  return scratch_.data();
}

}  // namespace latent::lda
