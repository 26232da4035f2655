#include "lib/hmm/viterbi/lane_kernels.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/hmm/viterbi/model.h"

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

// A number for each step and lane.
struct alignas(64) Cells {
  std::array<std::array<int64_t, kLanes>, kMostLaneSteps> at_step;
};

HWY_INLINE Vector Cheaper(Vector a, Vector b) {
  constexpr hn::CappedTag<double, kLanes> kDoubles;
  return BitCast(kTag, Min(BitCast(kDoubles, a), BitCast(kDoubles, b)));
}

// Each cell holds the offset of a row of emissions, and is replaced by the predecessors.
template <size_t kStates>
void Steps(const LaneModel& model, size_t steps, LaneCosts& costs, Cells& cells) {
  std::array<std::array<Vector, kStates>, kStates> into;
  for (State to = 0; to < kStates; ++to) {
    for (State from = 0; from < kStates; ++from) {
      into[to][from] = hn::Set(kTag, model.Transition(from, to) | from);
    }
  }
  const int64_t* emission = model.emission.data();
  const Vector state_bits = hn::Set(kTag, kMostLaneStates - 1);
  const Vector impossible = hn::Set(kTag, kImpossibleCost);

  for (size_t step = 0; step < steps; ++step) {
    for (size_t lane = 0; lane < kLanes; lane += hn::Lanes(kTag)) {
      std::array<Vector, kStates> before;
      for (State from = 0; from < kStates; ++from) {
        before[from] = Load(kTag, &costs.of_state[from][lane]);
      }
      const Vector offsets = Load(kTag, &cells.at_step[step][lane]);
      Vector predecessors = hn::Zero(kTag);
      for (State to = kStates; to-- > 0;) {
        Vector best = Add(before[0], into[to][0]);
        for (State from = 1; from < kStates; ++from) {
          best = Cheaper(best, Add(before[from], into[to][from]));
        }
        predecessors = Or(hn::ShiftLeft<kStateBits>(predecessors), And(best, state_bits));
        best = Add(AndNot(state_bits, best), GatherIndex(kTag, emission + to, offsets));
        Store(Cheaper(best, impossible), kTag, &costs.of_state[to][lane]);
      }
      Store(predecessors, kTag, &cells.at_step[step][lane]);
    }
  }
}

template <size_t... kIndices>
constexpr auto ListSteps(std::index_sequence<kIndices...> /*unused*/) {
  return std::array{Steps<kIndices + 1>...};
}

}  // namespace

void Advance(const LaneModel& model, size_t states, const Symbol* symbols, size_t distance,
             size_t steps, LaneCosts& costs, Predecessors* predecessors) {
  static constexpr std::array kSteps = ListSteps(std::make_index_sequence<kMostLaneStates>());
  const size_t stride = model.stride;
  Cells cells;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    for (size_t step = 0; step < steps; ++step) {
      cells.at_step[step][lane] = static_cast<int64_t>(symbols[lane * distance + step] * stride);
    }
  }
  kSteps[states - 1](model, steps, costs, cells);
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

}  // namespace

HWY_EXPORT(Advance);

LaneModel::LaneModel(const Model& model)
    : stride(model.states + 1),
      separator(model.unknown_symbol + 1),
      most_steps(std::min<size_t>(kMostLaneSteps, kLaneSpan / model.worst_step)),
      transition(stride * stride, kImpossibleStep),
      emission((separator + size_t{1}) * stride, kImpossibleStep) {
  const State between = model.states;
  for (State state = 0; state < model.states; ++state) {
    for (const Model::Edge& edge : model.EdgesInto(state)) {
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

// The state is carried as the place of its bits, so that a step waits for two instructions only.
void TracePredecessors(const Predecessors* predecessors, std::span<State> path) {
  static_assert(kStateBits == 1 << 2);
  unsigned place = path.back() << 2;
  for (size_t i = path.size() - 1; i-- > 0;) {
    place = std::rotr(std::rotl(predecessors[i], 2), static_cast<int>(place)) &
            ((kMostLaneStates - 1) << 2);
    path[i] = place >> 2;
  }
}

}  // namespace latent::hmm
#endif
