// Gives forward-backward the emission probabilities of a block of frames, whatever the model emits.
//
// A density that is 10^130 times below the best of its frame would make doubles underflow. If every
// state can reach every other in a step, such a state is too unlikely to change any digit, and gets
// zero. Otherwise it may yet matter, and the block's probabilities are ExtendedFloats.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "lib/hmm/density/tile.h"
#include "lib/hmm/forward_backward/extended_float.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/frames.h"

namespace latent::hmm {

struct Emissions {
  size_t size() const { return rows.size(); }

  // Calls visit(cell, state, probability) for each state that can emit the frame.
  template <class Real, class Visit>
  void ForEachEmitter(const ProbTables& tables, size_t frame, const Visit& visit) const {
    if (!tables.density) return tables.emitters.ForEachCell(rows[frame], visit);
    for (State state = 0; state < tables.states; ++state) {
      const size_t cell = rows[frame] * tables.stride + state;
      if constexpr (std::is_same_v<Real, ExtendedFloat>) {
        visit(cell, state,
              extended != nullptr ? extended[frame * tables.stride + state] : table[cell]);
      } else {
        visit(cell, state, table[cell]);
      }
    }
  }

  const double* table;           // For a dense model, its rows are tables.stride long.
  std::span<const Symbol> rows;  // For each frame.
  const ExtendedFloat* extended =
      nullptr;               // If set, this replaces the table, with a row for each frame.
  ExtendedFloat factor = 1;  // What all the frames together have been divided by.
};

// Each thread has its own.
class Emitter {
 public:
  explicit Emitter(const ProbTables& tables) : tables_(tables) {}

  // The most that one allocates for so many frames.
  static size_t BytesNeeded(const ProbTables& tables, size_t frames);

  // A forward sweep gives the weights that it starts from. The result lives until the next call.
  Emissions Emit(Frames frames, const Weights* forward) {
    return tables_.density ? Evaluate(frames, forward)
                           : Emissions{tables_.emitters.Row(0), frames.words()};
  }

  Tile& tile() { return tile_; }  // Free for other uses between calls.

 private:
  Emissions Evaluate(Frames frames, const Weights* forward);
  Scaling FillTable(Frames frames);
  void EvaluateExtended(Frames frames);

  const ProbTables& tables_;
  Tile tile_;
  RowNumbers numbers_;
  simd::AlignedArray<double> table_;
  std::vector<ExtendedFloat> extended_;
};

}  // namespace latent::hmm
