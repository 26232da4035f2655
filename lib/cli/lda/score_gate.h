// The gate of lda-eval: a limit that one score of every row must keep.
#pragma once

#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/lda/files/evaluate.h"

namespace latent::cli {

class ScoreGate {
 public:
  // Declares --fail-over, --fail-under and --metric.
  explicit ScoreGate(Command& command);

  // For use inside Command::Run, before the work. Refuses a metric that will not be measured.
  void Settle(const lda::EvalOptions& options);

  // What is wrong with the first row that fails, if any does.
  std::optional<std::string> FindFault(const lda::ScoreTable& table) const;
  // The gate and its verdict, or null without one.
  std::string Json(const lda::ScoreTable& table) const;

 private:
  Command& command_;
  std::string metric_;  // Empty if there is no gate.
  bool is_ceiling_ = false;
  double limit_ = 0;
};

}  // namespace latent::cli
