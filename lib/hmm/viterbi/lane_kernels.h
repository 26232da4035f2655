// The Viterbi kernel for few states. Each lane of a vector works on its own stretch of symbols, so
// no lane waits for another and none is padding. It is exact on every SIMD target.
//
// It minimises costs, which are negated scores as 64-bit integers. Their lowest four bits carry the
// state that a transition leaves, so a minimum also names the best predecessor, the lowest in a
// tie.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/hmm/scores.h"

namespace latent::hmm {

struct ScoreTables;

inline constexpr size_t kLanes = 8;
inline constexpr int kStateBits = 4;
inline constexpr size_t kMaxLaneStates = 1 << kStateBits;
inline constexpr size_t kMaxLaneSteps = 64;

// Costs count from kNoCost. Their bits then sort as doubles do, which have a minimum instruction.
inline constexpr int64_t kNoCost = int64_t{1} << 61;
inline constexpr int64_t kImpossibleStep = int64_t{1} << 60;
inline constexpr int64_t kImpossibleCost = kNoCost + kImpossibleStep;
// A span of scores. One is for the gap between the best state and the worst, and one for the
// fall of both during a call.
inline constexpr int64_t kLaneSpan = (kImpossibleStep >> kStateBits) / 2;

// Besides the model's own states there is one, numbered last, that lies between two sequences.
// Only it emits the separator. Every state enters it freely, and it leaves as a sequence starts.
struct LaneModel {
  explicit LaneModel(const ScoreTables& model);  // Reads only the model's edges.

  int64_t Transition(State from, State to) const { return transition[from * stride + to]; }
  int64_t Emission(Symbol symbol, State state) const { return emission[symbol * stride + state]; }

  size_t stride;
  Symbol separator;
  size_t max_steps;  // The limit for one call of the kernel.
  std::vector<int64_t> transition;
  std::vector<int64_t> emission;
};

struct alignas(64) LaneCosts {
  std::array<std::array<int64_t, kLanes>, kMaxLaneStates> of_state;
};

// The predecessor of each state at one symbol, in kStateBits bits each.
using Predecessors = uint64_t;

// Takes `steps` steps through the first `states` states. Lane n reads its symbols, and writes their
// predecessors, from n * `distance` on.
void AdvanceLanes(const LaneModel& model, size_t states, const Symbol* symbols, size_t distance,
                  size_t steps, LaneCosts& costs, Predecessors* predecessors);

// Given the last state of `path`, fills in the others. predecessors[i] leads from path[i + 1].
void TracePredecessors(const Predecessors* predecessors, std::span<State> path);

}  // namespace latent::hmm
