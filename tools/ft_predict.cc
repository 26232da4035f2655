// ft-predict: labels or filters text with a fastText classifier.
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/predict/predict_stream.h"

namespace {

using namespace latent;

struct Flags {
  std::string model;
  std::vector<std::string> inputs;
  std::string output;
  int64_t k = 1;
  double threshold = 0;

  bool verify = false;
  std::string label_prefix{fasttext::kDefaultLabelPrefix};
  std::vector<std::string> labels;
  std::vector<std::string> keep;
  std::string thresholds;
  std::string rejects;
  std::string split_folder;
  std::string split_suffix;
  fasttext::PredictOptions options{.query = {.needs_probabilities = false}};

  bool filters() const {
    return !keep.empty() || !thresholds.empty() || !split_folder.empty() ||
           (!rejects.empty() && threshold > 0);
  }
};

void Declare(cli::Command& command, Flags& flags) {
  fasttext::RecordOptions& records = flags.options.records;
  command.Input("MODEL", flags.model, "A supervised model: .bin, .ftz or from ft-quantize")
      .Required();
  command.Inputs("INPUT", flags.inputs, "Text or JSON Lines, one document a line");
  command.LabelCount("-k", flags.k);
  command.Number("--threshold", flags.threshold, {-1, 1}, "Leave out less probable labels");
  command.Switch("--prob", flags.options.query.needs_probabilities,
                 "Print each label's probability");
  command.Switch("--exact", flags.options.exact, "Give fastText's probabilities to the last digit");
  command.List("--labels", "LABEL", flags.labels, "Rank only these labels");
  command.Text("--label-prefix", "PREFIX", flags.label_prefix,
               "What the model's labels start with");
  command.Switch("--lowercase", records.cleaning.lowercase, "Classify the text in lower case");
  command.Switch("--normalize", records.cleaning.normalize, "And without digits or punctuation");
  command.Switch("--unicode-breaks", records.cleaning.unicode_breaks,
                 "Strip the text and split its lines as Python does");
  command.Text("--field", "NAME", records.field, "Read JSON Lines, and classify this field");
  command.Text("--id-field", "NAME", records.id_field, "Write this field, not the whole record")
      .Needs("--field");
  command.Text("--label-name", "NAME", records.label_name, "The added label's key")
      .ShowDefault("label, or labels")
      .Needs("--field");
  command.Text("--score-name", "NAME", records.score_name, "The added score's key")
      .Needs("--field");
  command.OnError(records.on_error);
  command.List("--keep", "LABEL", flags.keep, "Pass on the documents with one of these top labels");
  command.Input("--thresholds", flags.thresholds,
                "Pass on those that reach their label's threshold");
  command.Path("--rejects", "FILE", flags.rejects, "Where the other documents go");
  command.Path("--split-by-label", "DIR", flags.split_folder, "Write a file for each top label")
      .Excludes("--output");
  command.Text("--split-suffix", "TEXT", flags.split_suffix, "Ends their names, such as .jsonl.zst")
      .ShowDefault(".txt or .jsonl")
      .Needs("--split-by-label");
  command.Switch("--verify", flags.verify, "Check all of a compact model before starting");
  command.Shard(flags.options.shard);
  command.Threads(flags.options.threads);
  command.Output(flags.output, "Where the answers go");
}

void Check(const Flags& flags) {
  const fasttext::RecordOptions& records = flags.options.records;

  if (!flags.rejects.empty() && !flags.filters() && records.on_error == data::OnError::kFail) {
    throw cli::UsageError(
        "--rejects needs a filter, such as --keep or --threshold, or --on-error skip");
  }
  if (flags.filters() && !records.is_json() &&
      (flags.k != 1 || flags.options.query.needs_probabilities)) {
    throw cli::UsageError(
        "a filter passes plain lines on unchanged, so -k and --prob need --field");
  }
}

void Predict(cli::Command& command, Flags& flags) {
  const fasttext::Classifier classifier(fasttext::Model(flags.model), flags.label_prefix);
  const fasttext::LabelNames& names = classifier.names();
  if (flags.verify &&
      !std::holds_alternative<formats::CompactMatrix>(classifier.model().parts().input)) {
    throw cli::UsageError("--verify: fastText's own files have no checksum");
  }
  if (flags.verify) classifier.model().PrepareForAnything();

  fasttext::PredictOptions& options = flags.options;
  options.query.k = flags.k;
  options.query.threshold = static_cast<float>(flags.threshold);
  if (!flags.labels.empty()) options.query.labels = names.Mask(flags.labels);

  const fasttext::Selection selection(names, flags.keep, flags.threshold, flags.thresholds);
  if (flags.filters()) options.selection = &selection;

  std::optional<io::Output> kept;
  std::optional<io::OutputSet> by_label;
  std::optional<io::Output> rejects;
  fasttext::Destinations destinations;
  if (flags.split_folder.empty()) {
    destinations.kept = &kept.emplace(command.OpenOutput(flags.output));
  } else {
    if (flags.split_suffix.empty())
      flags.split_suffix = options.records.is_json() ? ".jsonl" : ".txt";
    destinations.by_label =
        &by_label.emplace(flags.split_folder, names.FileNames(flags.split_suffix));
    for (size_t file = 0; file < by_label->size(); ++file)
      command.ClaimOutput(by_label->path(file));
  }
  if (!flags.rejects.empty())
    destinations.rejects = &rejects.emplace(command.OpenOutput(flags.rejects));

  fasttext::PredictStream(classifier, flags.inputs, options, destinations, command.console());
  if (rejects) rejects->Finish();
  kept ? kept->Commit() : by_label->Commit();
  if (rejects) rejects->Commit();
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command({"ft-predict", "Label or filter documents with a fastText classifier.",
                        "ft-predict lid.176.ftz lines.txt -k 2 --prob\n"
                        "ft-predict lid.176.ftz crawl.jsonl.gz --field text --keep en --threshold "
                        "0.65 -o en.jsonl.zst"});
  Flags flags;
  Declare(command, flags);
  return command.Run(argc, argv, [&] {
    Check(flags);
    Predict(command, flags);
  });
}
