#include "lib/lda/gibbs/corpus_stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "formats/format_error.h"

namespace latent::lda::gibbs {
namespace {

uint32_t AsCount(double tokens, const char* owner, size_t index) {
  constexpr int32_t kMax = std::numeric_limits<int32_t>::max();
  if (tokens <= kMax) return static_cast<uint32_t>(tokens);
  throw formats::FormatError(
      fmt::format("{} {} has {:.0f} tokens, and Gibbs sampling takes at most {}", owner, index + 1,
                  tokens, kMax),
      0, "use --algorithm vb");
}

void RefuseFractions(const Document& document) {
  for (const auto [term, weight] : document.terms) {
    if (!IsFraction(weight)) continue;
    throw formats::FormatError(
        fmt::format(
            "term {} has the weight {} in document {}, but Gibbs sampling needs whole counts",
            term + 1, weight, document.row + 1),
        0, "give it the raw counts, or use --algorithm vb");
  }
}

}  // namespace

void RequireCounts(const Corpus& corpus, parallel::ThreadPool& pool) {
  const double tokens = std::reduce(corpus.term_totals().begin(), corpus.term_totals().end());
  if (corpus.has_fractions() || tokens > INT32_MAX) const CorpusStats checked(corpus, pool);
}

CorpusStats::CorpusStats(const Corpus& corpus, parallel::ThreadPool& pool)
    : lengths(corpus.documents()), term_totals(corpus.terms()) {
  corpus.ForEachInSlices(
      4 * pool.size(), pool, [&](size_t, uint64_t index, const Document& document) {
        if (corpus.has_fractions()) RefuseFractions(document);
        lengths[index] = AsCount(TokensOf(document.terms), "document", document.row);
      });
  for (const uint32_t length : lengths) {
    longest = std::max(longest, length);
    tokens += length;
  }
  AddOtherTokens(corpus.term_totals());
  own_tokens = term_totals;
}

void CorpusStats::AddOtherTokens(std::span<const double> of_each_term) {
  for (size_t term = 0; term < of_each_term.size(); ++term) {
    term_totals[term] = AsCount(term_totals[term] + of_each_term[term], "term", term);
  }
}

}  // namespace latent::lda::gibbs
