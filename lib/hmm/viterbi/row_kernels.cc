#include "lib/hmm/viterbi/row_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/viterbi/row_kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

#include "lib/simd/spread-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Whole vectors, and pairs of half vectors, divide a padded row.
constexpr hn::CappedTag<double, kRowMultiple> kFull;
constexpr hn::CappedTag<double, kRowMultiple / 2> kHalf;

// Beyond this many states, finding the predecessors that matter costs less than trying them all.
constexpr size_t kMaxUnpruned = 32;

// With few states a step is bound by latency, and scalars in registers have the least.
template <size_t kStates>
void ForwardFew(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
                double* HWY_RESTRICT rows) {
  const double* HWY_RESTRICT transition = model.from.data();
  std::array<double, kStates> scores;
  std::copy_n(rows, kStates, scores.begin());
  for (const Symbol symbol : symbols) {
    rows += kStates;
    for (size_t to = 0; to < kStates; ++to) {
      double best = scores[0] + transition[to];
      for (size_t from = 1; from < kStates; ++from) {
        best = std::max(best, scores[from] + transition[from * kStates + to]);
      }
      rows[to] = best + emissions[symbol * kStates + to];
    }
    for (size_t state = 0; state < kStates; ++state) scores[state] = rows[state];
  }
}

// Adding the emission to the transitions first takes it off the chain of dependent operations.
void ForwardTwo(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
                double* HWY_RESTRICT rows) {
  const double* HWY_RESTRICT transition = model.from.data();
  double zero = rows[0];
  double one = rows[1];
  for (const Symbol symbol : symbols) {
    const double* emission = emissions + 2 * size_t{symbol};
    rows += 2;
    rows[0] = std::max(zero + (transition[0] + emission[0]), one + (transition[2] + emission[0]));
    rows[1] = std::max(zero + (transition[1] + emission[1]), one + (transition[3] + emission[1]));
    zero = rows[0];
    one = rows[1];
  }
}

// A row of one vector, or a few, stays in registers.
void ForwardEight(const ScoreTables& model, const double* emissions,
                  std::span<const Symbol> symbols, double* rows) {
  constexpr size_t kWidth = hn::MaxLanes(kFull);
  constexpr size_t kVectors = kRowMultiple / kWidth;
  using Row = std::array<hn::Vec<decltype(kFull)>, kVectors>;
  const double* const transition = model.from.data();
  Row row;
  for (size_t v = 0; v < kVectors; ++v) row[v] = Load(kFull, rows + v * kWidth);
  for (const Symbol symbol : symbols) {
    rows += kRowMultiple;
    const Row before = row;
    for (size_t v = 0; v < kVectors; ++v) {
      const auto from = [&](size_t state) HWY_ATTR {
        return Add(simd::HWY_NAMESPACE::Spread(kFull, before[state / kWidth], state % kWidth),
                   Load(kFull, transition + state * kRowMultiple + v * kWidth));
      };
      const auto best = Max(Max(Max(from(0), from(1)), Max(from(2), from(3))),
                            Max(Max(from(4), from(5)), Max(from(6), from(7))));
      row[v] = Add(best, Load(kFull, emissions + symbol * kRowMultiple + v * kWidth));
      Store(row[v], kFull, rows + v * kWidth);
    }
  }
}

// Tries every transition, two predecessors by two vectors of successors at a time.
void ForwardAll(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
                double* rows) {
  const size_t lanes = hn::Lanes(kHalf);
  const size_t states = model.states;
  const size_t stride = model.stride;
  for (const Symbol symbol : symbols) {
    const double* emission = emissions + symbol * stride;
    double* next = rows + stride;
    for (size_t to = 0; to < stride; to += 2 * lanes) {
      auto even_low = hn::Set(kHalf, kImpossible);
      auto even_high = even_low;
      auto odd_low = even_low;
      auto odd_high = even_low;
      const double* transition = model.from.data() + to;
      for (size_t from = 0; from < states; from += 2, transition += 2 * stride) {
        const auto even = hn::Set(kHalf, rows[from]);
        const auto odd = hn::Set(kHalf, rows[from + 1]);
        even_low = Max(even_low, Add(even, Load(kHalf, transition)));
        even_high = Max(even_high, Add(even, Load(kHalf, transition + lanes)));
        odd_low = Max(odd_low, Add(odd, Load(kHalf, transition + stride)));
        odd_high = Max(odd_high, Add(odd, Load(kHalf, transition + stride + lanes)));
      }
      Store(Add(Max(even_low, odd_low), Load(kHalf, emission + to)), kHalf, next + to);
      Store(Add(Max(even_high, odd_high), Load(kHalf, emission + to + lanes)), kHalf,
            next + to + lanes);
    }
    rows = next;
  }
}

// The lowest index at which score(index), a vector, holds `value`; or 0.
template <class Score>
HWY_INLINE State FirstEqual(size_t stride, const Score& score, double value) {
  for (size_t i = 0; i < stride; i += hn::Lanes(kFull)) {
    const intptr_t lane = FindFirstTrue(kFull, Eq(score(i), hn::Set(kFull, value)));
    if (lane >= 0) return i + lane;
  }
  return 0;
}

template <class Score>
HWY_INLINE double Highest(size_t stride, const Score& score) {
  const size_t lanes = hn::Lanes(kFull);
  auto even = score(stride - lanes);
  auto odd = even;
  for (size_t i = 0; i + lanes < stride; i += 2 * lanes) {
    even = Max(even, score(i));
    odd = Max(odd, score(i + lanes));
  }
  return GetLane(MaxOfLanes(kFull, Max(even, odd)));
}

// Calls visit(index) for each index at which mask(index), a vector's, is true.
template <class Mask, class Visit>
HWY_INLINE void ForEachTrue(size_t stride, const Mask& mask, const Visit& visit) {
  constexpr size_t kWordBits = 64;
  for (size_t first = 0; first < stride; first += kWordBits) {
    uint64_t word = 0;
    for (size_t i = 0; i < std::min(kWordBits, stride - first); i += hn::Lanes(kFull)) {
      std::array<uint8_t, 8> bits;
      StoreMaskBits(kFull, mask(first + i), bits.data());
      word |= uint64_t{bits[0]} << i;
    }
    for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
  }
}

// Gives each state the better of staying and of coming from the leader. Returns the most that a
// state behind the leader could give to another.
HWY_INLINE double SeedRow(const ScoreTables& model, const double* row, State leader, double* next) {
  const auto lead = hn::Set(kFull, row[leader]);
  const double* transition = model.From(leader);
  const double* stay = model.stay.data();
  const double* best_exit = model.best_exit.data();
  const auto impossible = hn::Set(kFull, kImpossible);
  auto best_offer = impossible;
  for (size_t i = 0, stride = model.stride; i < stride; i += hn::Lanes(kFull)) {
    const auto score = Load(kFull, row + i);
    Store(Max(Add(score, Load(kFull, stay + i)), Add(lead, Load(kFull, transition + i))), kFull,
          next + i);
    const auto offer = Add(score, Load(kFull, best_exit + i));
    best_offer = Max(best_offer, IfThenElse(Eq(score, lead), impossible, offer));
  }
  return GetLane(MaxOfLanes(kFull, best_offer));
}

// Tries the transitions from four states, which share one load and one store of the next row.
HWY_INLINE void RaiseRow(const ScoreTables& model, const double* row,
                         const std::array<State, 4>& sources, double* next) {
  const auto offer = [&](size_t source) HWY_ATTR {
    return [score = row[sources[source]], from = model.From(sources[source])](size_t to)
               HWY_ATTR { return Add(hn::Set(kFull, score), Load(kFull, from + to)); };
  };
  const std::array offers = {offer(0), offer(1), offer(2), offer(3)};
  for (size_t to = 0, stride = model.stride; to < stride; to += hn::Lanes(kFull)) {
    const auto best = Max(Max(offers[0](to), offers[1](to)), Max(offers[2](to), offers[3](to)));
    Store(Max(Load(kFull, next + to), best), kFull, next + to);
  }
}

// After SeedRow, take any bar. A transition can matter only if it leaves a state that may offer
// more than the bar, or enters one that has less. So those rows and columns of the matrix are all
// that is read. That is exact, and a good bar leaves a few of them out of hundreds.
void ForwardPruned(const ScoreTables& model, const double* emissions,
                   std::span<const Symbol> symbols, double* rows) {
  const size_t stride = model.stride;
  const double* best_exit = model.best_exit.data();
  for (const Symbol symbol : symbols) {
    double* next = rows + stride;
    const double* emission = emissions + symbol * stride;
    for (size_t i = 0; i < stride; i += kRowMultiple) __builtin_prefetch(emission + i);
    const auto score = [rows](size_t i) HWY_ATTR { return Load(kFull, rows + i); };
    const State leader = FirstEqual(stride, score, Highest(stride, score));
    const double best_offer = SeedRow(model, rows, leader, next);
    const auto bar = hn::Set(kFull, std::min(best_offer, rows[leader] + model.poor_exit[leader]));

    const auto offers_more = [&](size_t i) HWY_ATTR {
      return Gt(Add(score(i), Load(kFull, best_exit + i)), bar);
    };
    std::array<State, 4> sources = {leader, leader, leader, leader};  // Repeats do no harm.
    size_t count = 0;
    ForEachTrue(stride, offers_more, [&](State from) HWY_ATTR {
      if (from == leader) return;
      sources[count++ % 4] = from;
      if (count % 4 == 0) RaiseRow(model, rows, sources, next);
    });
    if (count % 4 != 0) RaiseRow(model, rows, sources, next);

    const auto has_less = [&](size_t i) HWY_ATTR { return Lt(Load(kFull, next + i), bar); };
    ForEachTrue(stride, has_less, [&](State to) HWY_ATTR {
      if (emission[to] == kImpossible) return;
      const double* into = model.Into(to);
      const auto move = [&](size_t i) HWY_ATTR { return Add(score(i), Load(kFull, into + i)); };
      next[to] = std::max(next[to], Highest(stride, move));
    });

    for (size_t to = 0; to < stride; to += hn::Lanes(kFull)) {
      Store(Add(Load(kFull, next + to), Load(kFull, emission + to)), kFull, next + to);
    }
    rows = next;
  }
}

// Finding the predecessors of both states is cheaper than a branch.
void TraceTwo(const ScoreTables& model, const double* rows, std::span<State> path) {
  const double* transition = model.from.data();
  State state = path.back();
  for (size_t i = path.size() - 1; i-- > 0;) {
    const double* row = rows + 2 * i;
    const State before_zero = row[1] + transition[2] > row[0] + transition[0] ? 1 : 0;
    const State before_one = row[1] + transition[3] > row[0] + transition[1] ? 1 : 0;
    path[i] = state = ((before_zero + 2 * before_one) >> state) & 1;
  }
}

// The other tracers first ask whether staying beats every move. That is a branch, and while it is
// predicted a step does not wait for the one before.
template <size_t kStates>
void TraceFew(const ScoreTables& model, const double* rows, std::span<State> path) {
  State state = path.back();
  for (size_t i = path.size() - 1; i-- > 0;) {
    const double* row = rows + i * kStates;
    const double* into = model.into.data() + state * kStates;
    const double stay = row[state] + model.stay[state];
    int rivals = 0;
    for (State from = 0; from < kStates; ++from) rivals += row[from] + into[from] >= stay ? 1 : 0;
    if (rivals > 0) {
      std::array<double, kStates> arrivals;
      std::transform(row, row + kStates, into, arrivals.begin(), std::plus());
      arrivals[state] = stay;
      state = std::max_element(arrivals.begin(), arrivals.end()) - arrivals.begin();
    }
    path[i] = state;
  }
}

void TraceMany(const ScoreTables& model, const double* rows, std::span<State> path) {
  const size_t stride = model.stride;
  State state = path.back();
  for (size_t i = path.size() - 1; i-- > 0;) {
    const double* row = rows + i * stride;
    const double* into = model.Into(state);
    const auto move = [row, into](size_t from) HWY_ATTR {
      return Add(Load(kFull, row + from), Load(kFull, into + from));
    };
    const double stay = row[state] + model.stay[state];
    if (const double best = Highest(stride, move); best >= stay) {
      const State rival = FirstEqual(stride, move, best);
      state = best > stay ? rival : std::min(rival, state);
    }
    path[i] = state;
  }
}

}  // namespace

void Forward(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
             double* rows) {
  static constexpr std::array kFew = {ForwardFew<1>, ForwardTwo, ForwardFew<3>, ForwardFew<4>};
  static_assert(kFew.size() == kFewStates);
  if (model.states <= kFewStates) return kFew[model.states - 1](model, emissions, symbols, rows);
  if (model.stride == kRowMultiple) return ForwardEight(model, emissions, symbols, rows);
  if (model.states <= kMaxUnpruned) return ForwardAll(model, emissions, symbols, rows);
  ForwardPruned(model, emissions, symbols, rows);
}

void Trace(const ScoreTables& model, const double* rows, std::span<State> path) {
  static constexpr std::array kFew = {TraceFew<1>, TraceTwo, TraceFew<3>, TraceFew<4>};
  if (model.states <= kFewStates) return kFew[model.states - 1](model, rows, path);
  TraceMany(model, rows, path);
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(Forward);
HWY_EXPORT(Trace);

void ForwardRows(const ScoreTables& model, const double* emissions, std::span<const Symbol> symbols,
                 double* rows) {
  HWY_DYNAMIC_DISPATCH(Forward)(model, emissions, symbols, rows);
}

void TraceRows(const ScoreTables& model, const double* rows, std::span<State> path) {
  HWY_DYNAMIC_DISPATCH(Trace)(model, rows, path);
}

}  // namespace latent::hmm
#endif
