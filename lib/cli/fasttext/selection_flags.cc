#include "lib/cli/fasttext/selection_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/fasttext/thresholds.h"
#include "lib/fasttext/files/load.h"

namespace latent::cli {

SelectionFlags::SelectionFlags(Command& command) : command_(command) {
  command.Number("--threshold", threshold_, {-1, formats::kMaxScore},
                 "Leave out less probable labels");
  command.Switch("--filter", filter_, "Pass on the documents whose top label reaches --threshold");
  command.List("--keep", "LABEL", keep_, "Pass on the documents with one of these top labels");
  command.Input("--thresholds", thresholds_, "Pass on those that reach their label's threshold");
  command
      .Switch("--keep-all", keep_all_,
              "Answer every document, with the labels that reach their thresholds")
      .Needs("--thresholds")
      .Excludes("--filter")
      .Excludes("--keep")
      .Excludes("--rejects")
      .Excludes("--split-by-label");
  command.Share("--min-kept", min_kept_,
                "If a filter passes on a smaller share, write no file and exit with 3");
}

bool SelectionFlags::IsFilter(bool skips_errors) const {
  if (filter_ || command_.Given("--keep") || command_.Given("--split-by-label") ||
      (command_.Given("--thresholds") && !keep_all_))
    return true;
  if (!command_.Given("--rejects")) return false;

  // --rejects then serves either --threshold or --on-error skip.
  const bool has_threshold = threshold_ > 0;
  if (has_threshold && skips_errors)
    throw UsageError(
        "--rejects could take the skipped records alone, or those under --threshold too; add "
        "--filter for both");
  if (!has_threshold && !skips_errors)
    throw UsageError("--rejects needs a filter, such as --keep or --filter, or --on-error skip");
  return has_threshold;
}

void SelectionFlags::Check(const fasttext::PredictOptions& options) {
  filter_ = IsFilter(options.inputs.errors.skips());
  if (filter_ && options.inputs.fields.empty() &&
      (options.stage.query.k != 1 || command_.Given("--prob") || command_.Given("--explain"))) {
    throw UsageError(
        "a filter passes plain lines on unchanged, so -k, --prob and --explain need --field");
  }
  if (!filter_) command_.Refuse({"--min-kept"}, "needs a filter, such as --keep or --filter");
}

void SelectionFlags::Apply(fasttext::Stage& stage) const {
  const fasttext::LabelNames& names = stage.classifier->names();
  if (filter_) stage.selection.emplace(names, keep_, threshold_);
  if (keep_all_) stage.floors.assign(names.size(), threshold_);
  if (!thresholds_.empty()) {
    fasttext::LoadThresholds(thresholds_, names,
                             filter_ ? stage.selection->thresholds() : stage.floors,
                             command_.context());
  }
  stage.query.threshold = keep_all_ ? 0 : static_cast<float>(threshold_);
}

void SelectionFlags::RequireEnoughKept() const {
  const data::Totals& totals = command_.context().totals;
  const uint64_t all = totals.good + totals.skipped();
  const uint64_t kept = totals.good - totals.rejected.value_or(0);
  if (1.0 * kept / std::max<uint64_t>(all, 1) >= min_kept_) return;
  throw GateFailure(
      fmt::format("{} of {} documents were kept, under {:g}%", kept, all, 100 * min_kept_));
}

}  // namespace latent::cli
