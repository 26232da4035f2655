// The fastest table, for few states. It cuts a block into a stretch for each lane, and starts all
// but the first from a guess. Then each lane starts again from where the one before it ended, and
// runs until its costs equal those of its first run. It declines if they never do, if a symbol is
// impossible, or if the states drift too far apart.
#pragma once

#include <vector>

#include "lib/hmm/viterbi/lane_kernels.h"
#include "lib/hmm/viterbi/table.h"

namespace latent::hmm {

class LaneTable final : public Table {
 public:
  static constexpr size_t kMinBlock = 2048;  // A shorter block would not repay the second run.
  static constexpr size_t kMaxBytesPerSymbol = 16;

  // `states` may include the one between sequences.
  LaneTable(const LaneModel& model, size_t states) : model_(model), states_(states) {}

  std::optional<size_t> Fill(Scores& scores, std::span<const Symbol> symbols) override;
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

}  // namespace latent::hmm
