#include "lib/cli/lda/score_gate.h"

#include <algorithm>
#include <vector>

#include "formats/json_writer.h"

namespace latent::cli {
namespace {

bool IsBetterLow(const std::string& metric) {
  return metric == "perplexity" || metric == "drift" || metric == "unknown";
}

}  // namespace

ScoreGate::ScoreGate(Command& command) : command_(command) {
  command
      .Number("--fail-over", limit_, {0},
              "If the metric is higher, print the report, write no file and exit with 3")
      .ShowDefault("");
  command.Number("--fail-under", limit_, {}, "The same if it is lower")
      .ShowDefault("")
      .Excludes("--fail-over");
  std::vector<std::pair<std::string, std::string>> metrics;
  for (const char* name : {"perplexity", "drift", "unknown", "npmi", "c_v", "umass", "diversity"})
    metrics.emplace_back(name, name);
  command.Choice("--metric", metric_, metrics, "The score that the gate looks at")
      .ShowDefault("perplexity, or npmi with --fail-under");
}

void ScoreGate::Settle(const lda::EvalOptions& options) {
  is_ceiling_ = command_.Given("--fail-over");
  if (!is_ceiling_ && !command_.Given("--fail-under"))
    return command_.Refuse({"--metric"}, "needs --fail-over or --fail-under");
  if (metric_.empty()) metric_ = is_ceiling_ ? "perplexity" : "npmi";
  if (IsBetterLow(metric_) != is_ceiling_) {
    throw UsageError(
        fmt::format("{} is better when it is {}", metric_,
                    is_ceiling_ ? "higher, so use --fail-under" : "lower, so use --fail-over"));
  }
  if (is_ceiling_ && metric_ != "perplexity" && limit_ >= 1)
    throw UsageError(metric_ + " is a share, so --fail-over must be under 1");
  if (is_ceiling_ && options.test.empty()) throw UsageError(metric_ + " needs --test");
  if (options.per_topic && (is_ceiling_ || metric_ == "diversity"))
    throw UsageError("--per-topic has no " + metric_);
}

std::optional<std::string> ScoreGate::FindFault(const lda::ScoreTable& table) const {
  if (metric_.empty()) return std::nullopt;
  const size_t column = std::ranges::find(table.columns, metric_) - table.columns.begin();
  for (const auto& row : table.rows) {
    const std::optional<double> value = row[column].value;
    if (!value) return fmt::format("{}: {} cannot be measured", row[0].text, metric_);
    if (is_ceiling_ ? *value <= limit_ : *value >= limit_) continue;
    return fmt::format("{}: {} is {:.6g}, {} {}", row[0].text, metric_, *value,
                       is_ceiling_ ? "over" : "under", limit_);
  }
  return std::nullopt;
}

std::string ScoreGate::Json(const lda::ScoreTable& table) const {
  using formats::JsonMember;
  if (metric_.empty()) return "null";
  return formats::OnOneLine({JsonMember("metric", formats::JsonString(metric_)),
                             JsonMember(is_ceiling_ ? "ceiling" : "floor", limit_),
                             JsonMember("passed", !FindFault(table))});
}

}  // namespace latent::cli
