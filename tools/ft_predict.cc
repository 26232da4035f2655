// ft-predict: labels or filters text with a fastText classifier.
#include <string>
#include <variant>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/fasttext/prediction_outputs.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/fasttext/files/predict_stream.h"

namespace {

using namespace latent;

struct Flags {
  std::string model;
  std::vector<std::string> inputs;
  int64_t k = 1;
  double threshold = 0;
  bool verify = false;
  std::string label_prefix{fasttext::kDefaultLabelPrefix};
  std::vector<std::string> labels;
  std::vector<std::string> keep;
  std::string thresholds;
  fasttext::PredictOptions options{.query = {.needs_probabilities = false}};
};

void Declare(cli::Command& command, Flags& flags) {
  fasttext::RecordOptions& records = flags.options.records;
  command.Input("MODEL", flags.model, "A fastText classifier").Required();
  command.Inputs("INPUT", flags.inputs, "Text or JSON Lines, one document a line");
  command.LabelCount("-k", flags.k);
  command.Number("--threshold", flags.threshold, {-1, 1}, "Leave out less probable labels");
  command.Switch("--prob", flags.options.query.needs_probabilities,
                 "Print each label's probability");
  command.Switch("--exact", flags.options.exact, "Give fastText's probabilities to the last digit");
  command.Switch("--verify", flags.verify, "Check all of a compact model before starting");
  command.List("--labels", "LABEL", flags.labels, "Rank only these labels");
  command.Text("--label-prefix", "TEXT", flags.label_prefix, "What labels start with");
  command.Switch("--lowercase", records.cleaning.lowercase, "Classify the text in lower case");
  command.Switch("--normalize", records.cleaning.normalize,
                 "Classify it in lower case, without digits or punctuation");
  command.Switch("--unicode-breaks", records.cleaning.unicode_breaks,
                 "Strip the text and split its lines as Python does");
  cli::DeclareTextField(command, records.field);
  command
      .Text("--id-field", "KEY", records.id_field,
            "The key of each record's id, to write in place of the record")
      .Needs("--field");
  command.Text("--label-name", "KEY", records.label_name, "The key of the added label")
      .ShowDefault("label, or labels")
      .Needs("--field");
  command.Text("--score-name", "KEY", records.score_name, "The key of the added score")
      .Needs("--field");
  command.OnError(records.on_error);
  command.List("--keep", "LABEL", flags.keep, "Pass on the documents with one of these top labels");
  command.Input("--thresholds", flags.thresholds,
                "Pass on those that reach their label's threshold");
}

// Whether documents are passed on or held back, and not only labelled. Refuses what does not fit.
bool IsFilter(const cli::Command& command, const Flags& flags) {
  const fasttext::PredictOptions& options = flags.options;
  const bool filters = command.Given("--keep") || command.Given("--thresholds") ||
                       command.Given("--split-by-label") ||
                       (command.Given("--rejects") && flags.threshold > 0);
  if (!filters && options.records.on_error == data::OnError::kFail) {
    command.Refuse({"--rejects"},
                   "needs a filter, such as --keep or --threshold, or --on-error skip");
  }
  if (filters && !options.records.is_json() && (flags.k != 1 || command.Given("--prob"))) {
    throw cli::UsageError(
        "a filter passes plain lines on unchanged, so -k and --prob need --field");
  }
  return filters;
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
  command.Shard(options.shard);
  command.Threads(options.threads);

  return command.Run(argc, argv, [&] {
    const bool filters = IsFilter(command, flags);
    const fasttext::Classifier classifier(fasttext::Model(flags.model), flags.label_prefix);
    if (!std::holds_alternative<formats::CompactMatrix>(classifier.model().parts().input)) {
      command.Refuse({"--verify"}, "needs a compact model: fastText's own files have no checksum");
    }
    if (flags.verify) classifier.model().PrepareForAnything();

    const fasttext::LabelNames& names = classifier.names();
    const fasttext::Selection selection(names, flags.keep, flags.threshold, flags.thresholds);
    if (filters) options.selection = &selection;
    if (!flags.labels.empty()) options.query.labels = names.Mask(flags.labels);
    options.query.k = flags.k;
    options.query.threshold = static_cast<float>(flags.threshold);

    fasttext::PredictStream(classifier, flags.inputs, options,
                            outputs.Open(names, options.records.is_json()), command.console());
    outputs.Commit();
  });
}
