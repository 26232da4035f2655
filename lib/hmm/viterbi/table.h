// The Viterbi table of one block of frames. Row 0 is the position before the block, and row n that
// of its nth frame. All kinds of table give the same scores and paths, but some may decline a
// block.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/hmm/scores.h"
#include "lib/hmm/viterbi/lane_kernels.h"
#include "lib/hmm/viterbi/narrowing.h"
#include "lib/hmm/viterbi/score_tables.h"

namespace latent::hmm {

class Table {
 public:
  virtual ~Table() = default;

  // Returns how many of the frames some path can produce. If that is all, `scores` have moved from
  // the first row to the last. A table that declines returns nothing and leaves them as they were.
  virtual std::optional<size_t> Fill(Scores& scores, const EmissionScores& emissions) = 0;

  // `path` has a state for each row from `first_row` on. Given the last, which must be possible,
  // fills in the others. Of equally good predecessors it takes the lowest.
  virtual void TraceBack(size_t first_row, std::span<State> path) const = 0;
};

// The fastest table, for symbols and few states. It cuts a block into a stretch for each lane, and
// starts all but the first from a guess. Then each lane starts again from where the one before it
// ended, and runs until its costs equal those of its first run. It declines if they never do, if a
// symbol is impossible, or if the states drift too far apart.
class LaneTable final : public Table {
 public:
  static constexpr size_t kMinBlock = 2048;  // A shorter block would not repay the second run.
  static constexpr size_t kMaxBytesPerSymbol = 16;

  // `states` may include the one between sequences.
  LaneTable(const LaneModel& model, size_t states) : model_(model), states_(states) {}

  std::optional<size_t> Fill(Scores& scores, const EmissionScores& emissions) override;
  void TraceBack(size_t first_row, std::span<State> path) const override;

 private:
  // After a call of the kernel, with the cheapest state of each lane moved back to kNoCost.
  struct Checkpoint {
    LaneCosts costs{};
    WideScore fall = 0;  // Those moves, added up.
  };

  bool SetFirstLane(const Scores& scores, LaneCosts& costs) const;
  bool Run(const Symbol* symbols, size_t length, Checkpoint point, bool is_second_run);
  bool MoveToNoCost(size_t lanes, Checkpoint& point) const;

  const LaneModel& model_;
  size_t states_;
  std::vector<Predecessors> predecessors_;
  std::vector<Checkpoint> checkpoints_;
};

// The usual table: a row of doubles for each symbol, with the states in the lanes of the vectors.
// It declines if many states drift far apart (see narrowing.h).
class RowTable final : public Table {
 public:
  RowTable(const ScoreTables& model, size_t max_block)
      : model_(model), max_block_(max_block), narrowing_(model) {}

  std::optional<size_t> Fill(Scores& scores, const EmissionScores& emissions) override;
  void TraceBack(size_t first_row, std::span<State> path) const override;

 private:
  // ForwardBands needs a margin before the first row.
  size_t Offset(size_t row) const { return kRowMultiple + row * model_.stride; }
  bool IsPossible(size_t row) const;

  const ScoreTables& model_;
  size_t max_block_;
  Narrowing narrowing_;
  Scores scores_;
  simd::AlignedArray<double> rows_;
};

// The table that never declines: scalar code on 128-bit integers, which are exact at any gap
// between states. Its time follows the number of edges.
class WideTable final : public Table {
 public:
  WideTable(const ScoreTables& model, size_t max_block) : model_(model), max_block_(max_block) {}

  std::optional<size_t> Fill(Scores& scores, const EmissionScores& emissions) override;
  void TraceBack(size_t first_row, std::span<State> path) const override;

 private:
  const ScoreTables& model_;
  size_t max_block_;
  Scores next_;
  simd::AlignedArray<State> predecessors_;  // [symbol][state]
};

}  // namespace latent::hmm
