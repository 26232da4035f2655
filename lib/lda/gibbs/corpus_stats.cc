#include "lib/lda/gibbs/corpus_stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "lib/data/data_error.h"

namespace latent::lda::gibbs {
namespace {

uint32_t AsCount(double tokens, const char* owner, size_t index) {
  constexpr int32_t kMax = std::numeric_limits<int32_t>::max();
  if (tokens <= kMax) return static_cast<uint32_t>(tokens);
  throw std::runtime_error(fmt::format(
      "{} {} has {:.0f} tokens, and Gibbs sampling takes at most {}; use --algorithm vb", owner,
      index + 1, tokens, kMax));
}

}  // namespace

void RequireWholeCounts(const Corpus& corpus, const std::string& name) {
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) {
      if (weight == std::trunc(weight)) continue;
      throw data::DataError(
          name, fmt::format("term {} has the weight {} in document {}, but Gibbs sampling needs "
                            "whole counts; give it the raw counts, or use --algorithm vb",
                            term + 1, weight, document.row + 1));
    }
  });
}

CorpusStats::CorpusStats(const Corpus& corpus) : term_totals(corpus.terms()) {
  lengths.reserve(corpus.documents());
  corpus.ForEach([&](const Document& document) {
    double length = 0;
    for (const TermWeight& entry : document.terms) length += entry.weight;
    lengths.push_back(AsCount(length, "document", document.row));
    longest = std::max(longest, lengths.back());
    tokens += lengths.back();
  });
  AddOtherTokens(corpus.term_totals());
  own_tokens = term_totals;
}

void CorpusStats::AddOtherTokens(std::span<const double> of_each_term) {
  for (size_t term = 0; term < of_each_term.size(); ++term) {
    term_totals[term] = AsCount(term_totals[term] + of_each_term[term], "term", term);
  }
}

}  // namespace latent::lda::gibbs
