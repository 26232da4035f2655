// The flags and outputs of a test, for ft-eval, and for ft-train's folds and held-out examples.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/evaluate/metric.h"

namespace latent::cli {

// The metrics whose names are whole without a number or a label.
std::vector<std::string> MetricSuggestions();

class EvaluationCommand {
 public:
  // Declares all the flags but the one for the report's path.
  explicit EvaluationCommand(Command& command);

  static std::vector<std::string> FlagNames();
  bool keeps_mistakes() const { return !mistakes_path_.empty(); }

  // These three are called in this order.
  void Open(const std::string& report_path);
  fasttext::Evaluation::Options Options(const fasttext::LabelNames& names);
  // If the gate fails, the report goes to standard output, and this throws a GateFailure that names
  // the `subject`.
  void Write(fasttext::Evaluation& evaluation, const std::string& subject);

  // Commits the files, if they were opened, together with the tool's others.
  template <class... Outputs>
  void Commit(Outputs&... others) {
    io::CommitTogether(report_, mistakes_, calibrated_, others...);
  }

 private:
  Command& command_;
  int64_t k_ = 1;
  float threshold_ = 0;
  uint64_t confusions_ = 10;
  bool json_ = false;
  double floor_ = 0;
  fasttext::Metric metric_{"precision"};
  double precision_ = 0.9;
  std::string thresholds_path_;
  std::string mistakes_path_;
  std::string calibrated_path_;
  std::optional<io::Output> report_;
  std::optional<io::Output> mistakes_;
  std::optional<io::Output> calibrated_;
};

}  // namespace latent::cli
