// ft-predict: labels or filters text with a fastText classifier.
#include <string>
#include <vector>

#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/fasttext/prediction_outputs.h"
#include "lib/cli/fasttext/selection_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/predict_stream.h"

namespace {

using namespace latent;

struct Flags {
  std::string model;
  int64_t k = 1;
  bool verify = false;
  std::string label_prefix;
  std::vector<std::string> labels;
  fasttext::PredictOptions options{.stage = {.query = {.needs_probabilities = false}}};
};

void Declare(cli::Command& command, Flags& flags) {
  fasttext::PredictOptions& options = flags.options;
  command.Input("MODEL", flags.model, "A fastText classifier").Required();
  command.Inputs("INPUT", options.inputs.paths,
                 "Lines of text, JSON Lines, tables, Parquet, WET or folders");
  command.LabelCount("-k", flags.k);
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
  cli::SelectionFlags selection(command);
  cli::PredictionOutputs outputs(command);
  command.Shard(options.inputs.shard);
  command.Threads();

  return command.Run(argc, argv, [&] {
    options.stage.query.k = flags.k;
    selection.Check(options);
    const fasttext::Model model = fasttext::LoadModel(flags.model, command.context());
    const fasttext::Classifier classifier(model, model.LabelPrefix(flags.label_prefix));
    if (!model.is_compact()) {
      command.Refuse({"--verify"}, "needs a compact model: fastText's own files have no checksum");
    }

    const fasttext::LabelNames& names = classifier.names();
    fasttext::Stage& stage = options.stage;
    stage.classifier = &classifier;
    selection.Apply(stage);
    if (!flags.labels.empty()) stage.query.labels = fasttext::LabelIndex(names).Mask(flags.labels);
    options.answers.named = outputs.NamedFormat();

    fasttext::PredictStream(options, outputs.Open(names, !options.inputs.fields.empty()),
                            command.context());
    selection.RequireEnoughKept();
    outputs.Commit();
  });
}
