#include "lib/hmm/viterbi/row_kernels.h"

#include <algorithm>
#include <array>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/viterbi/row_kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Whole vectors, and pairs of half vectors, divide a padded row.
constexpr hn::CappedTag<double, kRowMultiple> kFull;
constexpr hn::CappedTag<double, kRowMultiple / 2> kHalf;

// Beyond this many states, finding the predecessors that matter costs less than trying them all.
constexpr size_t kMostUnpruned = 24;

// With few states a step is bound by latency, and scalars in registers have the least.
template <size_t kStates>
void ForwardFew(const Model& model, std::span<const Symbol> symbols, double* HWY_RESTRICT rows) {
  const double* HWY_RESTRICT transition = model.from.data();
  const double* HWY_RESTRICT emission = model.emission.data();
  std::array<double, kStates> scores;
  std::copy_n(rows, kStates, scores.begin());
  for (const Symbol symbol : symbols) {
    rows += kStates;
    for (size_t to = 0; to < kStates; ++to) {
      double best = scores[0] + transition[to];
      for (size_t from = 1; from < kStates; ++from) {
        best = std::max(best, scores[from] + transition[from * kStates + to]);
      }
      rows[to] = best + emission[symbol * kStates + to];
    }
    for (size_t state = 0; state < kStates; ++state) scores[state] = rows[state];
  }
}

// Adding the emission to the transitions first takes it off the chain of dependent operations.
void ForwardTwo(const Model& model, std::span<const Symbol> symbols, double* HWY_RESTRICT rows) {
  const double* HWY_RESTRICT transition = model.from.data();
  const double* HWY_RESTRICT emissions = model.emission.data();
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

// Tries every transition, two predecessors by two vectors of successors at a time.
void ForwardAll(const Model& model, std::span<const Symbol> symbols, double* rows) {
  const size_t lanes = hn::Lanes(kHalf);
  const size_t states = model.states;
  const size_t stride = model.stride;
  for (const Symbol symbol : symbols) {
    const double* emission = model.Emission(symbol);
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
  auto highest = score(0);
  for (size_t i = hn::Lanes(kFull); i < stride; i += hn::Lanes(kFull)) {
    highest = Max(highest, score(i));
  }
  return GetLane(MaxOfLanes(kFull, highest));
}

// Gives each state the better of staying and of coming from the leader. Returns the lowest result.
HWY_INLINE double SeedRow(const Model& model, const double* row, State leader, double* next) {
  const auto lead = hn::Set(kFull, row[leader]);
  const double* transition = model.From(leader);
  const double* stay = model.stay.data();
  auto lowest = hn::Zero(kFull);
  for (size_t to = 0, stride = model.stride; to < stride; to += hn::Lanes(kFull)) {
    const auto best = Max(Add(Load(kFull, row + to), Load(kFull, stay + to)),
                          Add(lead, Load(kFull, transition + to)));
    Store(best, kFull, next + to);
    lowest = Min(lowest, best);
  }
  return GetLane(MinOfLanes(kFull, lowest));
}

HWY_INLINE void RaiseRow(double score, const double* transition, size_t stride, double* next) {
  const auto base = hn::Set(kFull, score);
  for (size_t to = 0; to < stride; to += hn::Lanes(kFull)) {
    Store(Max(Load(kFull, next + to), Add(base, Load(kFull, transition + to))), kFull, next + to);
  }
}

// After SeedRow, a state whose best exit cannot beat even the lowest score changes nothing, so its
// transitions are never read. That is exact, and it usually leaves a few states out of hundreds.
void ForwardPruned(const Model& model, std::span<const Symbol> symbols, double* rows) {
  const size_t lanes = hn::Lanes(kFull);
  const size_t stride = model.stride;
  const double* best_exit = model.best_exit.data();
  for (const Symbol symbol : symbols) {
    double* next = rows + stride;
    const auto score = [rows](size_t i) HWY_ATTR { return Load(kFull, rows + i); };
    const State leader = FirstEqual(stride, score, Highest(stride, score));
    const auto lowest = hn::Set(kFull, SeedRow(model, rows, leader, next));

    for (size_t first = 0; first < stride; first += lanes) {
      std::array<uint8_t, 8> bits;
      StoreMaskBits(kFull, Gt(Add(score(first), Load(kFull, best_exit + first)), lowest),
                    bits.data());
      for (uint32_t contenders = bits[0]; contenders != 0; contenders &= contenders - 1) {
        const State from = first + hwy::Num0BitsBelowLS1Bit_Nonzero32(contenders);
        if (from != leader) RaiseRow(rows[from], model.From(from), stride, next);
      }
    }

    const double* emission = model.Emission(symbol);
    for (size_t to = 0; to < stride; to += lanes) {
      Store(Add(Load(kFull, next + to), Load(kFull, emission + to)), kFull, next + to);
    }
    rows = next;
  }
}

// Finding the predecessors of both states is cheaper than a branch.
void TraceTwo(const Model& model, const double* rows, std::span<State> path) {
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
void TraceFew(const Model& model, const double* rows, std::span<State> path) {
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

void TraceMany(const Model& model, const double* rows, std::span<State> path) {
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

void Forward(const Model& model, std::span<const Symbol> symbols, double* rows) {
  static constexpr std::array kFew = {ForwardFew<1>, ForwardTwo, ForwardFew<3>, ForwardFew<4>};
  static_assert(kFew.size() == kFewStates);
  if (model.states <= kFewStates) return kFew[model.states - 1](model, symbols, rows);
  if (model.states <= kMostUnpruned) return ForwardAll(model, symbols, rows);
  ForwardPruned(model, symbols, rows);
}

void Trace(const Model& model, const double* rows, std::span<State> path) {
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

void ForwardRows(const Model& model, std::span<const Symbol> symbols, double* rows) {
  HWY_DYNAMIC_DISPATCH(Forward)(model, symbols, rows);
}

void TraceRows(const Model& model, const double* rows, std::span<State> path) {
  HWY_DYNAMIC_DISPATCH(Trace)(model, rows, path);
}

}  // namespace latent::hmm
#endif
