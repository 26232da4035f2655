#include "lib/lda/start/sharpening_kernels.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/start/sharpening_kernels.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::lda::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, simd::kMaxFloatLanes>;
using Vector = hn::Vec<Tag>;

// Entries go in fours, to hide the wait for each sum. A short last group repeats its last entry,
// with no weight.
constexpr size_t kAtOnce = 4;
using Group = std::make_index_sequence<kAtOnce>;

struct Entry {
  const float* word;
  const float* gamma;
  float normaliser;
  float weight;
};

// Returns the unscaled responsibilities of the topics from `k` on, and keeps them in `row`.
HWY_INLINE Vector Responsibilities(const Entry& entry, size_t k, float* row) {
  const Tag d;
  const Vector word = hn::Load(d, entry.word + k);
  const Vector dividend = hn::Mul(word, hn::Load(d, entry.gamma + k));
  const Vector divisor = hn::Add(word, hn::Set(d, entry.normaliser));
  const Vector value = HWY_ARCH_X86 ? hn::Mul(dividend, hn::ApproximateReciprocal(divisor))
                                    : hn::Div(dividend, divisor);
  hn::Store(value, d, row + k);
  return value;
}

using Places = std::array<size_t, kAtOnce>;
using Four = std::array<float, kAtOnce>;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Four SumsOfLanes(const Vector (&vectors)[kAtOnce]) {
  return {hn::GetLane(vectors[0]), hn::GetLane(vectors[1]), hn::GetLane(vectors[2]),
          hn::GetLane(vectors[3])};
}
#else
template <class D>
HWY_INLINE Four AddBlocks(D d, hn::Vec<D> blocks) {
  if constexpr (hn::MaxLanes(D()) > kAtOnce) {
    const hn::Half<D> half;
    return AddBlocks(half, hn::Add(hn::LowerHalf(half, blocks), hn::UpperHalf(half, blocks)));
  } else {
    Four sums;
    hn::StoreU(blocks, d, sums.data());
    return sums;
  }
}

// A transposition takes a third of the shuffles of four separate sums.
HWY_INLINE Four SumsOfLanes(const Vector (&vectors)[kAtOnce]) {
  const Tag d;
  const auto fold = [d](Vector a, Vector b) HWY_ATTR {
    return hn::Add(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
  };
  return AddBlocks(d, fold(fold(vectors[0], vectors[2]), fold(vectors[1], vectors[3])));
}
#endif

// Adds the entries' tokens to the row `tokens`, and returns the sums of their responsibilities.
template <size_t... kIndex>
HWY_INLINE Four Assign(size_t size, const std::array<Entry, kAtOnce>& entries,
                       float* HWY_RESTRICT tokens, float* HWY_RESTRICT rows,
                       std::index_sequence<kIndex...> /*group*/) {
  const Tag d;
  Vector sums[] = {Responsibilities(entries[kIndex], 0, rows + kIndex * size)...};
  for (size_t k = hn::Lanes(d); k < size; k += hn::Lanes(d))
    ((sums[kIndex] =
          hn::Add(sums[kIndex], Responsibilities(entries[kIndex], k, rows + kIndex * size))),
     ...);
  const Four totals = SumsOfLanes(sums);
  const Vector factors[] = {hn::Set(d, entries[kIndex].weight / totals[kIndex])...};
  for (size_t k = 0; k < size; k += hn::Lanes(d)) {
    Vector more = hn::Zero(d);
    ((more = hn::MulAdd(factors[kIndex], hn::Load(d, rows + kIndex * size + k), more)), ...);
    hn::Store(hn::Add(more, hn::Load(d, tokens + k)), d, tokens + k);
  }
  return totals;
}

HWY_INLINE void PrefetchRow(const float* row, size_t size) {
  for (size_t k = 0; k < size; k += simd::kMaxFloatLanes) __builtin_prefetch(row + k);
}

HWY_INLINE float PerToken(float normaliser, float weight) {
  return weight < 1 ? normaliser / std::max(weight, kMinToken) : normaliser;
}

// Calls `visit(places, scales)` for each group of a list: where its entries are, and 1 for
// each, or 0 for a repeated one.
template <class Visit, size_t... kIndex>
HWY_INLINE void ForGroups(size_t count, const Visit& visit,
                          std::index_sequence<kIndex...> /*group*/) {
  size_t i = 0;
  for (; i + kAtOnce <= count; i += kAtOnce) visit(Places{(i + kIndex)...}, Four{1, 1, 1, 1});
  if (i < count)
    visit(Places{std::min(i + kIndex, count - 1)...},
          Four{static_cast<float>(i + kIndex < count)...});
}

// `size` is the topics, rounded up to whole vectors.
template <size_t... kIndex>
HWY_INLINE void FitOne(size_t size, const SharpeningTables& tables,
                       std::span<const TermWeight> terms, float* HWY_RESTRICT gamma,
                       float* HWY_RESTRICT normalisers, float* HWY_RESTRICT scratch,
                       std::index_sequence<kIndex...> group) {
  const Tag d;
  const size_t stride = RowSize(size);
  float* first_gamma = scratch + kAtOnce * size;
  for (size_t k = 0; k < size; k += hn::Lanes(d)) {
    hn::Store(hn::Load(d, tables.alpha + k), d, first_gamma + k);
    hn::Store(hn::Load(d, tables.alpha + k), d, gamma + k);
  }
  float length = 0;
  const auto first_sweep = [&](Places places, Four scales) HWY_ATTR __attribute__((always_inline)) {
    const TermWeight* later = &terms[places[0]] + kSharpeningLookahead - kAtOnce;
    (PrefetchRow(tables.probabilities + later[kIndex].term * stride, size), ...);
    const Four weights = {terms[places[kIndex]].weight * scales[kIndex]...};
    const Places at = {terms[places[kIndex]].term...};
    const Vector factors[] = {hn::Set(d, weights[kIndex] / tables.row_sums[at[kIndex]])...};
    length += (weights[kIndex] + ...);
    for (size_t k = 0; k < size; k += hn::Lanes(d)) {
      Vector more = hn::Zero(d);
      ((more = hn::MulAdd(factors[kIndex],
                          hn::Load(d, tables.probabilities + at[kIndex] * stride + k), more)),
       ...);
      hn::Store(hn::Add(more, hn::Load(d, first_gamma + k)), d, first_gamma + k);
    }
  };
  ForGroups(terms.size(), first_sweep, group);
  const float even_gamma = tables.mean_alpha + length / tables.topics;
  const auto second_sweep = [&](Places places, Four scales) HWY_ATTR
      __attribute__((always_inline)) {
    const std::array<TermWeight, kAtOnce> at = {terms[places[kIndex]]...};
    const std::array<Entry, kAtOnce> entries = {
        Entry{tables.probabilities + at[kIndex].term * stride, first_gamma,
              PerToken(even_gamma * tables.row_sums[at[kIndex].term], at[kIndex].weight),
              at[kIndex].weight * scales[kIndex]}...};
    const Four sums = Assign(size, entries, gamma, scratch, group);
    ((normalisers[places[kIndex]] =
          PerToken(entries[kIndex].normaliser * sums[kIndex], at[kIndex].weight)),
     ...);
  };
  ForGroups(terms.size(), second_sweep, group);
}

template <size_t... kIndex>
HWY_INLINE void RecountOne(size_t size, const SharpeningTables& tables, size_t term,
                           std::span<const Occurrence> occurrences, float* HWY_RESTRICT counts,
                           float* HWY_RESTRICT scratch, std::index_sequence<kIndex...> group) {
  const Tag d;
  const size_t stride = RowSize(size);
  const float* word = tables.probabilities + term * stride;
  for (size_t k = 0; k < size; k += hn::Lanes(d)) hn::Store(hn::Zero(d), d, counts + k);
  const auto add = [&](Places places, Four scales) HWY_ATTR __attribute__((always_inline)) {
    const Occurrence* later = &occurrences[places[0]] + kSharpeningLookahead - kAtOnce;
    (__builtin_prefetch(tables.normalisers + later[kIndex].entry), ...);
    (PrefetchRow(tables.gammas + later[kIndex].document * stride, size), ...);
    Assign(size,
           {Entry{word, tables.gammas + occurrences[places[kIndex]].document * stride,
                  tables.normalisers[occurrences[places[kIndex]].entry],
                  occurrences[places[kIndex]].weight * scales[kIndex]}...},
           counts, scratch, group);
  };
  ForGroups(occurrences.size(), add, group);
}

// Calls `run` with the topics rounded up to whole vectors, as a constant if those are few.
template <class Run>
HWY_INLINE void WithSize(size_t topics, const Run& run) {
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  switch (simd::DivideUp(topics, kLanes)) {
    case 1:
      return run(std::integral_constant<size_t, kLanes>());
    case 2:
      return run(std::integral_constant<size_t, 2 * kLanes>());
    case 3:
      return run(std::integral_constant<size_t, 3 * kLanes>());
    case 4:
      return run(std::integral_constant<size_t, 4 * kLanes>());
    default:
      return run(simd::RoundUp(topics, kLanes));
  }
}

void SweepTwice(const SharpeningTables& shared, const Lists<TermWeight>& documents, size_t begin,
                size_t end, float* scratch) {
  WithSize(shared.topics, [&](auto size) HWY_ATTR {
    const SharpeningTables tables = shared;
    for (size_t i = begin; i < end; ++i) {
      FitOne(size, tables, documents[i], tables.gammas + i * RowSize(tables.topics),
             tables.normalisers + documents.starts[i], scratch, Group());
    }
  });
}

void Recount(const SharpeningTables& shared, size_t term, std::span<const Occurrence> occurrences,
             float* counts, float* scratch) {
  WithSize(shared.topics, [&](auto size) HWY_ATTR {
    const SharpeningTables tables = shared;
    RecountOne(size, tables, term, occurrences, counts, scratch, Group());
  });
}

float Smooth(size_t topics, const float* counts, float eta, const float* scales,
             float* probabilities) {
  const Tag d;
  Vector sum = hn::Zero(d);
  for (size_t k = 0; k < topics; k += hn::Lanes(d)) {
    const Vector value =
        hn::Mul(hn::Add(hn::Load(d, counts + k), hn::Set(d, eta)), hn::Load(d, scales + k));
    hn::Store(value, d, probabilities + k);
    sum = hn::Add(sum, value);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace
}  // namespace latent::lda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda {

HWY_EXPORT(SweepTwice);
HWY_EXPORT(Recount);
HWY_EXPORT(Smooth);

void SweepTwice(const SharpeningTables& tables, const Lists<TermWeight>& documents, size_t begin,
                size_t end, float* scratch) {
  HWY_DYNAMIC_DISPATCH(SweepTwice)(tables, documents, begin, end, scratch);
}

void Recount(const SharpeningTables& tables, size_t term, std::span<const Occurrence> occurrences,
             float* counts, float* scratch) {
  HWY_DYNAMIC_DISPATCH(Recount)(tables, term, occurrences, counts, scratch);
}

float Smooth(size_t topics, const float* counts, float eta, const float* scales,
             float* probabilities) {
  return HWY_DYNAMIC_DISPATCH(Smooth)(topics, counts, eta, scales, probabilities);
}

}  // namespace latent::lda
#endif
