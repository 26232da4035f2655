#include "lib/lda/gibbs/grid.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

namespace latent::lda::gibbs {
namespace {

using Part = uint8_t;

// Gives the heaviest item that is left to the lightest part, until none is left.
std::vector<Part> Balance(std::span<const uint32_t> weights, size_t parts) {
  std::vector<uint32_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return weights[a] > weights[b]; });
  using Load = std::pair<uint64_t, Part>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (size_t part = 0; part < parts; ++part) loads.emplace(0, part);
  std::vector<Part> part_of(weights.size());
  for (const uint32_t item : order) {
    const auto [load, part] = loads.top();
    loads.pop();
    loads.emplace(load + weights[item], part);
    part_of[item] = part;
  }
  return part_of;
}

// A new number for each item, such that those of one part are consecutive.
std::vector<uint32_t> NumberByPart(std::span<const Part> part_of, size_t parts) {
  std::vector<uint32_t> next(parts + 1);
  for (const Part part : part_of) ++next[part + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<uint32_t> numbers;
  numbers.reserve(part_of.size());
  for (const Part part : part_of) numbers.push_back(next[part]++);
  return numbers;
}

}  // namespace

Grid::Grid(const Corpus& corpus, const CorpusStats& stats, size_t part_count)
    : parts(part_count),
      tokens(stats.tokens),
      starts(parts * parts + 1),
      lengths(stats.lengths.size()) {
  const std::vector<Part> document_parts = Balance(stats.lengths, parts);
  const std::vector<Part> term_parts = Balance(stats.own_tokens, parts);
  const auto block_of = [&](size_t document, uint32_t term) {
    return term_parts[term] * parts + document_parts[document];
  };

  const std::vector<uint32_t> numbers = NumberByPart(document_parts, parts);
  term_places = NumberByPart(term_parts, parts);

  size_t index = 0;
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) {
      starts[block_of(index, term) + 1] += static_cast<size_t>(weight);
    }
    ++index;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<size_t> ends = starts;
  index = 0;
  corpus.ForEach([&](const Document& document) {
    const uint32_t number = numbers[index];
    lengths[number] = stats.lengths[index];
    for (const auto [term, weight] : document.terms) {
      size_t& end = ends[block_of(index, term)];
      std::fill_n(&tokens[end], static_cast<size_t>(weight), Token{number, term});
      end += static_cast<size_t>(weight);
    }
    ++index;
  });
}

void Grid::OrderBlocksByTerm(parallel::ThreadPool& pool) {
  const auto key = [](const Token& token) { return uint64_t{token.term} << 32 | token.document; };
  pool.For(parts * parts, [&](size_t block, int /*worker*/) {
    std::sort(tokens.data() + starts[block], tokens.data() + starts[block + 1],
              [&](const Token& a, const Token& b) { return key(a) < key(b); });
  });
}

}  // namespace latent::lda::gibbs
