#include "lib/lda/surges.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace latent::lda {
namespace {

bool IsKnown(std::span<const double> past, size_t term) {
  return term < past.size() && past[term] > 0;
}

}  // namespace

void TermUsage::Add(TermWeight entry) {
  if (entry.term >= tokens.size()) {
    tokens.resize(entry.term + 1);
    documents.resize(entry.term + 1);
  }
  tokens[entry.term] += entry.weight;
  ++documents[entry.term];
}

// A word that a document has once, it tends to have again, so documents are the trials.
std::vector<Surge> FindSurges(std::span<const double> past, const TermUsage& now) {
  constexpr double kUnknownDocuments = 2;  // An unknown word may well have been too rare to keep.
  const double past_tokens = std::reduce(past.begin(), past.end());
  const double ratio = std::reduce(now.tokens.begin(), now.tokens.end()) / past_tokens;
  std::vector<Surge> surges;
  for (uint32_t term = 0; term < now.tokens.size() && past_tokens > 0; ++term) {
    const double seen = now.documents[term];
    if (seen == 0) continue;
    const double per_document = now.tokens[term] / seen;
    const double before = IsKnown(past, term) ? past[term] / per_document : kUnknownDocuments;
    if (seen < 2 * ratio * before) continue;
    const double pooled = (seen + before) / (1 + ratio);
    surges.push_back({term,
                      seen * std::log(seen / (ratio * pooled)) + before * std::log(before / pooled),
                      (seen - ratio * before) * per_document});
  }
  std::ranges::stable_sort(surges, std::greater(), &Surge::evidence);
  return surges;
}

Drift MeasureDrift(std::span<const double> past, double rare_tokens, const TermUsage& now) {
  constexpr double kLeastEvidence = 18;  // Chance gives this to one term in a billion.
  const double tokens = std::reduce(now.tokens.begin(), now.tokens.end());
  double unknown = 0;
  for (size_t term = 0; term < now.tokens.size(); ++term)
    unknown += IsKnown(past, term) ? 0 : now.tokens[term];
  Drift drift;
  for (const Surge& surge : FindSurges(past, now)) {
    if (surge.evidence < kLeastEvidence) break;
    drift.share += surge.excess / tokens;
    drift.terms.push_back(surge.term);
    if (!IsKnown(past, surge.term)) unknown -= now.tokens[surge.term];
  }
  const double rare_share = rare_tokens / std::reduce(past.begin(), past.end(), rare_tokens);
  if (rare_tokens > 0) drift.share += std::max(unknown / tokens - 2 * rare_share, 0.0);
  return drift;
}

}  // namespace latent::lda
