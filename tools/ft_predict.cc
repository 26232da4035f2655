// ft-predict: labels or filters text with a fastText classifier.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "formats/fasttext/thresholds.h"
#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/fasttext/prediction_outputs.h"
#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/predict_stream.h"

namespace {

using namespace latent;

struct Flags {
  std::string model;
  int64_t k = 1;
  double threshold = 0;
  bool verify = false;
  bool filter = false;
  bool keep_all = false;
  double min_kept = 0;
  std::string label_prefix;
  std::vector<std::string> labels;
  std::vector<std::string> keep;
  std::string thresholds;
  fasttext::PredictOptions options{.stage = {.query = {.needs_probabilities = false}}};
};

void Declare(cli::Command& command, Flags& flags) {
  fasttext::PredictOptions& options = flags.options;
  command.Input("MODEL", flags.model, "A fastText classifier").Required();
  command.Inputs("INPUT", options.inputs.paths,
                 "Lines of text, JSON Lines, tables, Parquet, WET or folders");
  command.LabelCount("-k", flags.k);
  command.Number("--threshold", flags.threshold, {-1, formats::kMaxScore},
                 "Leave out less probable labels");
  command.Switch("--prob", options.stage.query.needs_probabilities,
                 "Print each label's probability");
  command.Switch("--exact", options.exact, "Give fastText's probabilities to the last digit");
  command.Switch("--verify", flags.verify,
                 "Refuse a model that has no checksums, as only a compact one has");
  command.List("--labels", "LABEL", flags.labels, "Rank only these labels");
  command.Text("--label-prefix", "TEXT", flags.label_prefix, "What labels start with")
      .ShowDefault("the model's");
  command
      .Number("--explain", options.answers.explained, {1},
              "Add the N words and n-grams that weigh most for or against the top label")
      .ShowDefault("");
  cli::DeclareCleaningFlags(command, options.stage.cleaning);
  cli::DeclareRecordFlags(command, options.inputs);
  cli::DeclareIdField(command, options.inputs);
  command
      .Text("--label-name", "NAME", options.answers.label_name,
            "The key or column of the added label")
      .ShowDefault("label, or labels")
      .Needs("--field");
  command
      .Text("--score-name", "NAME", options.answers.score_name,
            "The key or column of the added score")
      .Needs("--field");
  command.Switch("--filter", flags.filter,
                 "Pass on the documents whose top label reaches --threshold");
  command.List("--keep", "LABEL", flags.keep, "Pass on the documents with one of these top labels");
  command.Input("--thresholds", flags.thresholds,
                "Pass on those that reach their label's threshold");
  command
      .Switch("--keep-all", flags.keep_all,
              "Answer every document, with the labels that reach their thresholds")
      .Needs("--thresholds")
      .Excludes("--filter")
      .Excludes("--keep")
      .Excludes("--rejects")
      .Excludes("--split-by-label");
  command.Share("--min-kept", flags.min_kept,
                "If a filter passes on a smaller share, write no file and exit with 3");
}

// Whether documents are passed on or held back, and not only labelled. Refuses what does not fit.
bool IsFilter(const cli::Command& command, const Flags& flags) {
  const fasttext::PredictOptions& options = flags.options;
  bool filters = flags.filter || command.Given("--keep") || command.Given("--split-by-label") ||
                 (command.Given("--thresholds") && !flags.keep_all);
  if (!filters && command.Given("--rejects")) {
    // --rejects then serves either --threshold or --on-error skip.
    const bool skips = options.inputs.errors.skips();
    filters = flags.threshold > 0;
    if (filters && skips)
      throw cli::UsageError(
          "--rejects could take the skipped records alone, or those under --threshold too; add "
          "--filter for both");
    if (!filters && !skips)
      throw cli::UsageError(
          "--rejects needs a filter, such as --keep or --filter, or --on-error skip");
  }
  if (filters && options.inputs.fields.empty() &&
      (flags.k != 1 || command.Given("--prob") || command.Given("--explain"))) {
    throw cli::UsageError(
        "a filter passes plain lines on unchanged, so -k, --prob and --explain need --field");
  }
  if (!filters) command.Refuse({"--min-kept"}, "needs a filter, such as --keep or --filter");
  return filters;
}

void RequireEnoughKept(const data::Totals& totals, double min_kept) {
  const uint64_t all = totals.good + totals.skipped();
  const uint64_t kept = totals.good - totals.rejected.value_or(0);
  if (1.0 * kept / std::max<uint64_t>(all, 1) >= min_kept) return;
  throw cli::GateFailure(
      fmt::format("{} of {} documents were kept, under {:g}%", kept, all, 100 * min_kept));
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "ft-predict",
       .summary = "Label or filter documents with a fastText classifier.",
       .example = "ft-predict lid.176.ftz lines.txt -k 2 --prob\n"
                  "ft-predict lid.176.ftz crawl.jsonl.gz --field text --keep en --threshold "
                  "0.65 -o en.jsonl.zst"});
  Flags flags;
  fasttext::PredictOptions& options = flags.options;
  Declare(command, flags);
  cli::PredictionOutputs outputs(command);
  command.Shard(options.inputs.shard);
  command.Threads();

  return command.Run(argc, argv, [&] {
    const bool filters = IsFilter(command, flags);
    const fasttext::Model model = fasttext::LoadModel(flags.model, command.context());
    const fasttext::Classifier classifier(model, model.LabelPrefix(flags.label_prefix));
    if (!model.is_compact()) {
      command.Refuse({"--verify"}, "needs a compact model: fastText's own files have no checksum");
    }

    const fasttext::LabelNames& names = classifier.names();
    fasttext::Stage& stage = options.stage;
    stage.classifier = &classifier;
    if (filters) stage.selection.emplace(names, flags.keep, flags.threshold);
    if (flags.keep_all) stage.floors.assign(names.size(), std::exchange(flags.threshold, 0));
    if (!flags.thresholds.empty()) {
      fasttext::LoadThresholds(flags.thresholds, names,
                               filters ? stage.selection->thresholds() : stage.floors,
                               command.context());
    }
    if (!flags.labels.empty()) stage.query.labels = fasttext::LabelIndex(names).Mask(flags.labels);
    stage.query.k = flags.k;
    stage.query.threshold = static_cast<float>(flags.threshold);
    options.answers.named = outputs.NamedFormat();

    fasttext::PredictStream(options, outputs.Open(names, !options.inputs.fields.empty()),
                            command.context());
    RequireEnoughKept(command.context().totals, flags.min_kept);
    outputs.Commit();
  });
}
