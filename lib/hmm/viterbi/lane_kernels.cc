#include "lib/hmm/viterbi/lane_kernels.h"

#include <algorithm>
#include <utility>

#include "lib/hmm/viterbi/score_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/viterbi/lane_kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<int64_t, kLanes> kTag;
using Vector = hn::Vec<decltype(kTag)>;

// The predecessors at each step in each lane.
struct alignas(64) Cells {
  std::array<std::array<int64_t, kLanes>, kMaxLaneSteps> at_step;
};

HWY_INLINE Vector Cheaper(Vector a, Vector b) {
  constexpr hn::CappedTag<double, kLanes> kDoubles;
  return BitCast(kTag, Min(BitCast(kDoubles, a), BitCast(kDoubles, b)));
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE std::array<Vector, 2> LoadColumns(const int64_t* const* rows, size_t column) {
  return {LoadU(kTag, rows[0] + column), LoadU(kTag, rows[0] + column + 1)};
}
#else
// Two numbers from every second row.
template <class Tag>
HWY_INLINE hn::Vec<Tag> LoadPairs(Tag tag, const int64_t* const* rows, size_t column) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return LoadU(tag, rows[0] + column);
  } else {
    constexpr hn::Half<Tag> kHalf;
    return Combine(tag, LoadPairs(kHalf, rows + hn::Lanes(kHalf), column),
                   LoadPairs(kHalf, rows, column));
  }
}

// A column and the next, from a row for each lane. It is twice as fast as gathering them.
HWY_INLINE std::array<Vector, 2> LoadColumns(const int64_t* const* rows, size_t column) {
  const Vector even = LoadPairs(kTag, rows, column);
  const Vector odd = LoadPairs(kTag, rows + 1, column);
  return {InterleaveLower(kTag, even, odd), InterleaveUpper(kTag, even, odd)};
}
#endif

template <size_t kStates>
using Transitions = std::array<std::array<Vector, kStates>, kStates>;  // [from][to]

// One step of the lanes in one vector, four states at a time. Returns their predecessors.
template <size_t kStates>
HWY_INLINE Vector Step(const Transitions<kStates>& transitions, const int64_t* const* emissions,
                       size_t lane, const LaneCosts& before, LaneCosts& after) {
  const Vector state_bits = hn::Set(kTag, kMaxLaneStates - 1);
  const Vector impossible = hn::Set(kTag, kImpossibleCost);
  Vector predecessors = hn::Zero(kTag);
#pragma GCC unroll 4
  for (size_t first = 0; first < kStates; first += 4) {
    const size_t count = std::min<size_t>(4, kStates - first);
    std::array<Vector, 4> best;
#pragma GCC unroll 16
    for (size_t from = 0; from < kStates; ++from) {
      const Vector cost = Load(kTag, &before.of_state[from][lane]);
      for (size_t i = 0; i < count; ++i) {
        const Vector arrival = Add(cost, transitions[from][first + i]);
        best[i] = from == 0 ? arrival : Cheaper(best[i], arrival);
      }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      const size_t to = first + i;
      predecessors = Or(predecessors, ShiftLeftSame(And(best[i], state_bits), to * kStateBits));
      const Vector emission = LoadColumns(emissions, to - i % 2)[i % 2];
      Store(Cheaper(Add(AndNot(state_bits, best[i]), emission), impossible), kTag,
            &after.of_state[to][lane]);
    }
  }
  return predecessors;
}

template <size_t kStates>
void Steps(const LaneModel& model, const Symbol* symbols, size_t distance, size_t steps,
           LaneCosts& costs, Cells& cells) {
  Transitions<kStates> transitions;
  for (State from = 0; from < kStates; ++from) {
    for (State to = 0; to < kStates; ++to) {
      transitions[from][to] = hn::Set(kTag, model.Transition(from, to) | from);
    }
  }
  const int64_t* emission = model.emission.data();
  const size_t stride = model.stride;
  LaneCosts spare;
  LaneCosts* before = &costs;
  LaneCosts* after = &spare;
  for (size_t step = 0; step < steps; ++step, std::swap(before, after)) {
    for (size_t lane = 0; lane < kLanes; lane += hn::Lanes(kTag)) {
      std::array<const int64_t*, hn::MaxLanes(kTag)> emissions;
      for (size_t i = 0; i < emissions.size(); ++i) {
        emissions[i] = emission + symbols[(lane + i) * distance + step] * stride;
      }
      Store(Step<kStates>(transitions, emissions.data(), lane, *before, *after), kTag,
            &cells.at_step[step][lane]);
    }
  }
  if (before == &spare) std::copy_n(spare.of_state.begin(), kStates, costs.of_state.begin());
}

template <size_t... kIndices>
constexpr auto ListSteps(std::index_sequence<kIndices...> /*unused*/) {
  return std::array{Steps<kIndices + 1>...};
}

}  // namespace

void Advance(const LaneModel& model, size_t states, const Symbol* symbols, size_t distance,
             size_t steps, LaneCosts& costs, Predecessors* predecessors) {
  static constexpr std::array kSteps = ListSteps(std::make_index_sequence<kMaxLaneStates>());
  Cells cells;
  kSteps[states - 1](model, symbols, distance, steps, costs, cells);
  for (size_t lane = 0; lane < kLanes; ++lane) {
    for (size_t step = 0; step < steps; ++step) {
      predecessors[lane * distance + step] = cells.at_step[step][lane];
    }
  }
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {
namespace {

int64_t ToCost(double score) {
  return score == kImpossible ? kImpossibleStep : static_cast<int64_t>(-score) << kStateBits;
}

State Predecessor(Predecessors predecessors, State state) {
  return predecessors >> (state * kStateBits) & (kMaxLaneStates - 1);
}

}  // namespace

HWY_EXPORT(Advance);

LaneModel::LaneModel(const ScoreTables& model)
    : stride(simd::RoundUp(model.states + 1, 2)),
      separator(model.unknown_symbol + 1),
      max_steps(std::min<size_t>(kMaxLaneSteps, kLaneSpan / model.worst_step)),
      transition(stride * stride, kImpossibleStep),
      emission((separator + size_t{1}) * stride, kImpossibleStep) {
  const State between = model.states;
  for (State state = 0; state < model.states; ++state) {
    for (const ScoreTables::Edge& edge : model.EdgesInto(state)) {
      transition[edge.from * stride + state] = -edge.score << kStateBits;
    }
    transition[state * stride + between] = 0;
    transition[between * stride + state] = ToCost(model.start[state]);
    for (Symbol symbol = 0; symbol < separator; ++symbol) {
      emission[symbol * stride + state] = ToCost(model.Emission(symbol)[state]);
    }
  }
  transition[between * stride + between] = 0;
  emission[separator * stride + between] = 0;
}

void AdvanceLanes(const LaneModel& model, size_t states, const Symbol* symbols, size_t distance,
                  size_t steps, LaneCosts& costs, Predecessors* predecessors) {
  HWY_DYNAMIC_DISPATCH(Advance)(model, states, symbols, distance, steps, costs, predecessors);
}

// A step waits for the one before, so a long path is traced in parts at once, all but the last from
// a guess. Each part is then traced from its true end, until it meets the guessed path.
void TracePredecessors(const Predecessors* predecessors, std::span<State> path) {
  constexpr size_t kParts = 4;
  constexpr size_t kMinPart = 256;
  const size_t steps = path.size() - 1;
  const size_t part = steps >= kParts * kMinPart ? steps / kParts : 0;
  for (size_t i = steps; i-- > kParts * part;) path[i] = Predecessor(predecessors[i], path[i + 1]);

  std::array<State, kParts> states;
  states.fill(path[kParts * part]);
  for (size_t i = part; i-- > 0;) {
    for (size_t n = 0; n < kParts; ++n) {
      path[n * part + i] = states[n] = Predecessor(predecessors[n * part + i], states[n]);
    }
  }
  for (size_t n = kParts - 1; n > 0; --n) {
    State state = path[n * part];
    for (size_t i = n * part; i-- > (n - 1) * part;) {
      state = Predecessor(predecessors[i], state);
      if (std::exchange(path[i], state) == state) break;
    }
  }
}

}  // namespace latent::hmm
#endif
