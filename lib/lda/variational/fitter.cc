#include "lib/lda/variational/fitter.h"

#include <algorithm>
#include <numeric>

namespace latent::lda {

void TopicView::Prefetch(size_t term) const {
  const size_t size = RowSize(scale.topics);
  PrefetchRow(rows + term * size, size);
  if (added != nullptr) PrefetchRow(added + added_row_of_term[term] * size, size);
}

std::span<const DocTermEntry> Fitter::Fit(const TopicView& view, FitLimits limits,
                                          std::span<const TermWeight> terms, float* gamma) {
  const std::span<DocTermEntry> entries = Entries(terms.size());
  const size_t stride = view.added != nullptr ? RowSize(view.scale.topics) : 0;
  float* spare = Spare(stride, terms.size());
  const size_t needed = view.added != nullptr ? terms.size() : std::min(terms.size(), kRowsAhead);
  for (const TermWeight& entry : terms.first(needed)) view.Prefetch(entry.term);
  for (size_t i = 0; i < terms.size(); ++i)
    entries[i] = {.word = view.Row(terms[i].term, spare + i * stride), .weight = terms[i].weight};
  FitDocument(view.scale, view.alpha, limits, entries, gamma,
              Scratch(view.scale.topics, terms.size()));
  return entries;
}

std::span<const float> Fitter::FitTheta(const TopicView& view, FitLimits limits,
                                        std::span<const TermWeight> terms) {
  theta_.Reserve(RowSize(view.scale.topics));
  Fit(view, limits, terms, theta_.data());
  const std::span<float> theta(theta_.data(), view.scale.topics);
  const double sum = std::accumulate(theta.begin(), theta.end(), 0.0);
  for (float& share : theta) share = static_cast<float>(share / sum);
  return theta;
}

std::span<DocTermEntry> Fitter::Entries(size_t count) {
  entries_.resize(std::max(entries_.size(), count));
  return {entries_.data(), count};
}

float* Fitter::Scratch(size_t topics, size_t entries) {
  scratch_.Reserve(ScratchSize(topics, entries));
  return scratch_.data();
}

float* Fitter::Spare(size_t topics, size_t rows) {
  spare_.Reserve(rows * RowSize(topics));
  return spare_.data();
}

}  // namespace latent::lda
