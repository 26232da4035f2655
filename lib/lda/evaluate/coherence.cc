#include "lib/lda/evaluate/coherence.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace latent::lda {
namespace {

constexpr double kEpsilon = 1e-12;

using Documents = std::vector<uint32_t>;  // Document numbers, in rising order.

std::map<uint32_t, Documents> DocumentsOf(const std::vector<std::vector<uint32_t>>& top_terms,
                                          const Corpus& corpus) {
  std::map<uint32_t, Documents> postings;
  std::vector<Documents*> wanted(corpus.terms());
  for (const std::vector<uint32_t>& terms : top_terms) {
    for (const uint32_t term : terms) wanted[term] = &postings[term];
  }
  uint32_t number = 0;
  corpus.ForEach([&](const Document& document) {
    for (const TermWeight& entry : document.terms) {
      if (wanted[entry.term] != nullptr) wanted[entry.term]->push_back(number);
    }
    ++number;
  });
  return postings;
}

size_t CountShared(const Documents& a, const Documents& b) {
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const uint32_t least = std::min(a[i], b[j]);
    shared += a[i] == b[j] ? 1 : 0;
    i += a[i] == least ? 1 : 0;
    j += b[j] == least ? 1 : 0;
  }
  return shared;
}

struct Sums {
  double npmi = 0;
  double umass = 0;
  size_t count = 0;
};

Sums ScorePairs(const std::vector<const Documents*>& words, double documents) {
  Sums sums;
  for (size_t i = 0; i < words.size(); ++i) {
    for (size_t above = 0; above < i; ++above, ++sums.count) {
      const size_t shared = CountShared(*words[i], *words[above]);
      const double log_both = std::log(shared / documents + kEpsilon);
      const double conditional = log_both - std::log(words[above]->size() / documents);
      sums.umass += conditional;
      // For words that are in every document the formula is 0/0, and its limit 1.
      sums.npmi += shared == documents
                       ? 1
                       : (conditional - std::log(words[i]->size() / documents)) / -log_both;
    }
  }
  return sums;
}

}  // namespace

Coherence MeasureCoherence(const std::vector<std::vector<uint32_t>>& top_terms,
                           const Corpus& reference, parallel::ThreadPool& pool) {
  const std::map<uint32_t, Documents> postings = DocumentsOf(top_terms, reference);
  std::vector<Sums> by_topic(top_terms.size());
  pool.For(top_terms.size(), [&](size_t k, int /*worker*/) {
    std::vector<const Documents*> words;
    for (const uint32_t term : top_terms[k]) {
      if (!postings.at(term).empty()) words.push_back(&postings.at(term));
    }
    by_topic[k] = ScorePairs(words, reference.documents());
  });

  Sums means;
  for (const Sums& topic : by_topic) {
    if (topic.count == 0) continue;
    means = {means.npmi + topic.npmi / topic.count, means.umass + topic.umass / topic.count,
             means.count + 1};
  }
  Coherence coherence;
  if (means.count > 0)
    coherence = {.npmi = means.npmi / means.count, .umass = means.umass / means.count};
  size_t listed = 0;
  for (const std::vector<uint32_t>& terms : top_terms) listed += terms.size();
  coherence.diversity = 1.0 * postings.size() / std::max<size_t>(listed, 1);
  for (const auto& posting : postings) coherence.missing_words += posting.second.empty() ? 1 : 0;
  return coherence;
}

}  // namespace latent::lda
