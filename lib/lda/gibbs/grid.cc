#include "lib/lda/gibbs/grid.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

namespace latent::lda::gibbs {
namespace {

using Part = uint8_t;

// Each slice of the documents writes to a page of every block at once.
constexpr size_t kMaxSlicesOnDisk = 4;
constexpr size_t kTokensBetweenReleases = 4 << 20;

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

Grid::Grid(const Corpus& corpus, const CorpusStats& stats, size_t part_count,
           parallel::ThreadPool& pool, const std::optional<std::string>& temp_dir)
    : parts(part_count), starts(parts * parts + 1), lengths(stats.lengths.size()) {
  if (temp_dir && stats.tokens > 0) {
    file.emplace(stats.tokens * sizeof(Token), *temp_dir);
    tokens = {reinterpret_cast<Token*>(file->bytes().data()), stats.tokens};
  } else {
    tokens = memory = simd::AlignedArray<Token>(stats.tokens);
  }
  const std::vector<Part> document_parts = Balance(stats.lengths, parts);
  const std::vector<Part> term_parts = Balance(stats.own_tokens, parts);
  const auto block_of = [&](size_t document, uint32_t term) {
    return term_parts[term] * parts + document_parts[document];
  };

  const std::vector<uint32_t> numbers = NumberByPart(document_parts, parts);
  term_places = NumberByPart(term_parts, parts);

  // Each slice counts its tokens in each block, and the counts become the places for them.
  struct alignas(64) Slice {
    std::vector<size_t> ends;
    size_t unreleased = 0;
  };
  std::vector<Slice> slices(std::min<size_t>(pool.size(), file ? kMaxSlicesOnDisk : 64),
                            {std::vector<size_t>(parts * parts)});
  corpus.ForEachInSlices(
      slices.size(), pool, [&](size_t slice, uint64_t index, const Document& document) {
        for (const auto [term, weight] : document.terms)
          slices[slice].ends[block_of(index, term)] += static_cast<size_t>(weight);
      });
  for (size_t block = 0; block < parts * parts; ++block) {
    size_t& next = starts[block + 1] = starts[block];
    for (Slice& slice : slices) next += std::exchange(slice.ends[block], next);
  }
  corpus.ForEachInSlices(
      slices.size(), pool, [&](size_t slice, uint64_t index, const Document& document) {
        const uint32_t number = numbers[index];
        lengths[number] = stats.lengths[index];
        for (const auto [term, weight] : document.terms) {
          size_t& end = slices[slice].ends[block_of(index, term)];
          std::fill_n(&tokens[end], static_cast<size_t>(weight), Token{number, term});
          end += static_cast<size_t>(weight);
        }
        slices[slice].unreleased += lengths[number];
        if (slices[slice].unreleased < kTokensBetweenReleases) return;
        slices[slice].unreleased = 0;
        Release();
      });
  Release();
}

// The kernel maps the neighbours of a page that is touched, so this allows for as many again.
double Grid::ResidentBytes(const CorpusStats& stats, size_t parts) {
  constexpr double kPage = 4096;
  const double all = 1.0 * stats.tokens * sizeof(Token);
  const double filling =
      kMaxSlicesOnDisk * (kTokensBetweenReleases * sizeof(Token) + parts * parts * kPage);
  return std::min(all, 2 * std::max(filling, all / parts));
}

void Grid::OrderBlocksByTerm(parallel::ThreadPool& pool) {
  const auto key = [](const Token& token) { return uint64_t{token.term} << 32 | token.document; };
  for (size_t round = 0; round < parts; ++round) {
    pool.For(parts, [&](size_t part, int /*worker*/) {
      const size_t block = BlockOf(round, part);
      std::sort(tokens.data() + starts[block], tokens.data() + starts[block + 1],
                [&](const Token& a, const Token& b) { return key(a) < key(b); });
    });
    Release();
  }
}

}  // namespace latent::lda::gibbs
