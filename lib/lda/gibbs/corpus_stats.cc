#include "lib/lda/gibbs/corpus_stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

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

}  // namespace

CorpusStats::CorpusStats(const Corpus& corpus) : term_totals(corpus.terms()) {
  lengths.reserve(corpus.documents());
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) {
      if (weight == std::trunc(weight)) continue;
      throw formats::FormatError(
          fmt::format(
              "term {} has the weight {} in document {}, but Gibbs sampling needs whole counts",
              term + 1, weight, document.row + 1),
          0, "give it the raw counts, or use --algorithm vb");
    }
    lengths.push_back(AsCount(TokensOf(document.terms), "document", document.row));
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
