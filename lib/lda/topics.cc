#include "lib/lda/topics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

namespace latent::lda {
namespace {

struct Candidate {
  double score;
  uint32_t term;
};

bool RanksHigher(Candidate a, Candidate b) {
  return a.score != b.score ? a.score > b.score : a.term < b.term;
}

}  // namespace

std::vector<double> TopicSizes(const formats::TopicModel& model) {
  std::vector<double> sizes(model.topics);
  for (uint32_t term = 0; term < model.terms; ++term) {
    const std::span<const float> counts = model.CountsOf(term);
    for (size_t k = 0; k < sizes.size(); ++k) sizes[k] += counts[k];
  }
  return sizes;
}

double Probability(const formats::TopicModel& model, std::span<const double> sizes, size_t term,
                   size_t topic) {
  return (model.CountsOf(term)[topic] + model.eta) / (sizes[topic] + model.eta * model.terms);
}

std::string WordOf(const formats::TopicModel& model, size_t term) {
  const bool is_known = !model.words.empty() && !model.words[term].empty();
  return is_known ? model.words[term] : fmt::format("#{}", term + 1);
}

std::vector<std::string> WordsOf(const formats::TopicModel& model,
                                 std::span<const uint32_t> terms) {
  std::vector<std::string> words(terms.size());
  std::ranges::transform(terms, words.begin(), [&](uint32_t term) { return WordOf(model, term); });
  return words;
}

double TermTotal(const formats::TopicModel& model, size_t term) {
  const std::span<const float> counts = model.CountsOf(term);
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::vector<double> TermTotals(const formats::TopicModel& model) {
  std::vector<double> totals(model.terms);
  for (size_t term = 0; term < totals.size(); ++term) totals[term] = TermTotal(model, term);
  return totals;
}

std::vector<std::vector<uint32_t>> TopTerms(const formats::TopicModel& model, size_t most,
                                            double relevance) {
  // One pass in the order of storage, with a heap for each topic whose front is its worst term.
  std::vector<std::vector<Candidate>> heaps(model.topics);
  for (uint32_t term = 0; term < model.terms && most > 0; ++term) {
    const std::span<const float> counts = model.CountsOf(term);
    const double eta = relevance == 1 ? 0 : model.eta;
    const double factor =
        relevance == 1 ? 1 : std::pow(TermTotal(model, term) + eta * model.topics, relevance - 1);
    for (size_t k = 0; k < heaps.size(); ++k) {
      std::vector<Candidate>& heap = heaps[k];
      const double score = (counts[k] + eta) * factor;
      if (counts[k] == 0 || (heap.size() == most && score <= heap.front().score)) continue;
      heap.push_back({score, term});
      std::push_heap(heap.begin(), heap.end(), RanksHigher);
      if (heap.size() <= most) continue;
      std::pop_heap(heap.begin(), heap.end(), RanksHigher);
      heap.pop_back();
    }
  }
  std::vector<std::vector<uint32_t>> terms(model.topics);
  for (size_t k = 0; k < heaps.size(); ++k) {
    std::sort_heap(heaps[k].begin(), heaps[k].end(), RanksHigher);
    for (const Candidate& candidate : heaps[k]) terms[k].push_back(candidate.term);
  }
  return terms;
}

}  // namespace latent::lda
