#include "lib/lda/gibbs/corpus_stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "formats/format_error.h"

namespace latent::lda::gibbs {
namespace {

constexpr float kTooMany = 0x1p32F;

uint32_t AsCount(double tokens, const char* owner, size_t index) {
  constexpr int32_t kMax = std::numeric_limits<int32_t>::max();
  if (tokens <= kMax) return static_cast<uint32_t>(tokens);
  throw formats::FormatError(
      fmt::format("{} {} has {:.0f} tokens, and Gibbs sampling takes at most {}", owner, index + 1,
                  tokens, kMax),
      0, "use --algorithm vb");
}

}  // namespace

CorpusStats::CorpusStats(const Corpus& corpus, parallel::ThreadPool& pool)
    : lengths(corpus.documents()), term_totals(corpus.terms()) {
  corpus.ForEachInSlices(
      4 * pool.size(), pool, [&](size_t, uint64_t index, const Document& document) {
        uint64_t length = 0;
        for (const auto [term, weight] : document.terms) {
          const auto whole = static_cast<int64_t>(std::min(weight, kTooMany));
          length += whole;
          if (static_cast<float>(whole) == weight || weight > kTooMany) continue;
          throw formats::FormatError(
              fmt::format(
                  "term {} has the weight {} in document {}, but Gibbs sampling needs whole counts",
                  term + 1, weight, document.row + 1),
              0, "give it the raw counts, or use --algorithm vb");
        }
        lengths[index] = AsCount(length < kTooMany ? length : TokensOf(document.terms), "document",
                                 document.row);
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
