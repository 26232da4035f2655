// ft-train: trains a fastText classifier or word vectors, with fastText's own flags.
#include <algorithm>
#include <filesystem>

#include "formats/text.h"
#include "lib/cli/fasttext/evaluation_command.h"
#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/fasttext/training_command.h"
#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/train/job/continuation.h"
#include "lib/io/input.h"

namespace {

using namespace latent;

void DeclareWeights(cli::Command& command, fasttext::TrainOptions& options) {
  const auto assign = [&options](const std::string& text) {
    const size_t equals = text.rfind('=');
    if (equals == text.npos) throw cli::UsageError("expected LABEL=X, not " + formats::Quote(text));
    const auto weight = cli::ParseInRange<double>(text.substr(equals + 1), {0.001, 1000});
    if (!options.weights.emplace(text.substr(0, equals), weight).second)
      throw cli::UsageError(formats::Quote(text.substr(0, equals)) + " has two weights");
  };
  command.Custom("--weight", "LABEL=X", assign, "Multiply this label's odds by X; repeat it")
      .arity = cli::Flag::Arity::kRepeated;
  command.Switch("--balance", options.balance, "Make all labels equally likely beforehand");
}

void DeclareContinuation(cli::Command& command, cli::TrainingCommand& training, std::string& base) {
  command.Input("--update", base, "Train this model further, with any new words and labels")
      .Excludes("--model")
      .Excludes("--pretrainedVectors");
  command
      .Number("--rehearse", training.options().rehearsal, {0, 100},
              "Made-up examples for each real one, against forgetting")
      .Needs("--update");
  command.Path("--checkpoint", "FILE", training.files().checkpoint,
               "Save the state here, and resume from it if it exists");
  command
      .Number("--checkpoint-every", training.files().checkpoint_every, {0},
              "Seconds between checkpoints")
      .Needs("--checkpoint");
  for (const char* name : {"--update", "--checkpoint"})
    command.Declared(name).Excludes("--exact").Excludes("--autotune-validation");
}

void DeclareValidation(cli::Command& command, fasttext::Validation& validation,
                       std::string& report) {
  command
      .Number("--folds", validation.folds, {2, 100},
              "Cross-validate, and then train on all the examples")
      .ShowDefault("")
      .Excludes("--holdout");
  command
      .Number("--holdout", validation.holdout, {0.001, 0.9},
              "Test on this share, and train on the rest")
      .ShowDefault("");
  for (const char* name : {"--folds", "--holdout"})
    command.Declared(name)
        .Excludes("--exact")
        .Excludes("--autotune-validation")
        .Excludes("--checkpoint");
  command.Path("--report", "FILE", report, "Their report, as ft-eval's, whose flags follow")
      .ShowDefault("standard output");
}

void RequireTwoClasses(const fasttext::ExampleInputs& input) {
  const auto is_first = [&](const auto& each) { return each.label == input.classes[0].label; };
  if (input.records.paths.empty() && std::ranges::all_of(input.classes, is_first))
    throw cli::UsageError("one label leaves nothing to tell apart; add a --class for the others");
}

}  // namespace

int main(int argc, char** argv) {
  using formats::ModelKind;
  cli::Command command(
      {.name = "ft-train",
       .summary = "Train a fastText classifier or word vectors.",
       .example = "ft-train -input labelled.txt.gz -output news -wordNgrams 2\n"
                  "ft-train --class good=a.txt --class bad=b.txt --folds 5 --mistakes check.csv\n"
                  "ft-train --model skipgram -input wiki.txt -output vectors"});
  cli::TrainingCommand training(command, cli::TrainingCommand::Dialect::kOwn);
  fasttext::TrainOptions& options = training.options();
  fasttext::TrainingFiles& files = training.files();
  std::string base;
  std::string report_path(io::kStandardStream);
  fasttext::Validation validation;
  command.Choice("--model", options.model,
                 {{"supervised", ModelKind::kSupervised},
                  {"skipgram", ModelKind::kSkipgram},
                  {"cbow", ModelKind::kCbow}},
                 "A classifier, or word vectors, which also go to PREFIX.vec");
  command.Switch("--exact", options.exact,
                 "Write fastText's bytes: take its defaults and the file's order, on one thread");
  DeclareWeights(command, options);
  DeclareContinuation(command, training, base);
  DeclareValidation(command, validation, report_path);
  cli::EvaluationCommand report(command);
  cli::DeclareIdField(command, files.input.records);

  return command.Run(argc, argv, [&] {
    data::Context& context = command.context();
    const bool validates = command.Given("--folds") || command.Given("--holdout");
    cli::RequireExamples(files.input, "--input");
    if (!validates) {
      command.Refuse(cli::EvaluationCommand::FlagNames(), "needs --folds or --holdout");
      command.Refuse({"--report"}, "needs --folds or --holdout");
      if (!command.Given("--output")) throw cli::UsageError("--output is required");
    }
    if (!base.empty()) {
      files.base = fasttext::LoadModel(base, context);
      options = fasttext::InheritOptions(*files.base, options);
      options.label = files.base->LabelPrefix(command.Given("--label-prefix") ? options.label : "");
    }
    if (!options.is_supervised())
      command.Refuse({"--class", "--folds", "--holdout", "--rehearse"},
                     "is for classifiers, not word vectors");
    if (base.empty()) RequireTwoClasses(files.input);
    if (files.checkpoint == io::kStandardStream) throw cli::UsageError("--checkpoint needs a file");
    // A bad path is found now, and not when the first checkpoint is due.
    if (!files.checkpoint.empty()) command.OpenOutput(files.checkpoint, data::FileFormat::kBinary);

    training.Open();
    if (validates) {
      report.Open(report_path);
      validation.needs_model = command.Given("--output");
      validation.needs_origins = report.keeps_mistakes();
      validation.options = [&](const fasttext::LabelNames& names) { return report.Options(names); };
      validation.conclude = [&](fasttext::Evaluation& evaluation) {
        report.Write(evaluation, "the test");
      };
      if (const auto model = fasttext::ValidateOnFiles(files, options, validation, context))
        training.Write(*model);
    } else {
      training.Write(training.Train());
    }
    report.Commit(training.outputs());
    if (!files.checkpoint.empty())
      std::filesystem::remove(std::filesystem::weakly_canonical(files.checkpoint));
  });
}
