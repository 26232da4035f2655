#include "lib/lda/topics.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "formats/lda/matrix_market.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::lda {
namespace {

struct Candidate {
  float count;
  uint32_t term;
};

bool RanksHigher(Candidate a, Candidate b) {
  return a.count != b.count ? a.count > b.count : a.term < b.term;
}

// A word that would not read as one word is quoted.
std::string Label(const formats::TopicModel& model, uint32_t term) {
  const std::string word = WordOf(model, term);
  const auto is_space_or_control = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  return std::any_of(word.begin(), word.end(), is_space_or_control) ? formats::Quote(word)
                                                                    : formats::Printable(word);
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

std::vector<std::vector<uint32_t>> TopTerms(const formats::TopicModel& model, size_t most) {
  // One pass in the order of storage, with a heap for each topic whose front is its worst term.
  std::vector<std::vector<Candidate>> heaps(model.topics);
  for (uint32_t term = 0; term < model.terms && most > 0; ++term) {
    const std::span<const float> counts = model.CountsOf(term);
    for (size_t k = 0; k < heaps.size(); ++k) {
      std::vector<Candidate>& heap = heaps[k];
      if (counts[k] <= (heap.size() == most ? heap.front().count : 0)) continue;
      heap.push_back({counts[k], term});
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

void WriteTopWords(const formats::TopicModel& model, size_t most, const formats::ByteSink& sink) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, most);
  for (size_t k = 0; k < terms.size(); ++k) {
    std::string words;
    for (const uint32_t term : terms[k]) words += (words.empty() ? "" : " ") + Label(model, term);
    const bool needs_guard = words.starts_with('"') || formats::OpensLikeFormula(words);
    sink(fmt::format("{}\t{:.1f}%\t{}{}\n", k, total > 0 ? 100 * sizes[k] / total : 0,
                     needs_guard ? "\\" : "", words));
  }
}

void WriteProbabilities(const formats::TopicModel& model, const formats::ByteSink& sink) {
  const std::vector<double> sizes = TopicSizes(model);
  sink(formats::FormatArrayHeader(model.topics, model.terms, model.words_checksum));
  std::vector<double> column(model.topics);
  std::string text;
  for (uint32_t term = 0; term < model.terms; ++term) {
    for (size_t k = 0; k < column.size(); ++k) column[k] = Probability(model, sizes, term, k);
    text.clear();
    formats::AppendArrayValues(column, text);
    sink(text);
  }
}

}  // namespace latent::lda
