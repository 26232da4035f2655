// ft-quantize: makes a fastText model smaller.
#include <string>

#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/fasttext/training_command.h"
#include "lib/fasttext/files/load.h"

int main(int argc, char** argv) {
  using namespace latent;
  using formats::RowType;
  cli::Command command(
      {.name = "ft-quantize",
       .summary =
           "Make a fastText model smaller: a .ftz, or with --rows a faster model of our own.",
       .example =
           "ft-quantize news.bin -cutoff 100000 -retrain -input labelled.txt -qnorm -o news.ftz\n"
           "ft-quantize languages.bin --rows int8 -o languages.int8"});
  std::string model_path;
  std::string output_path;
  RowType rows = RowType::kFloat;
  fasttext::TrainOptions retraining;
  fasttext::ExampleInputs input;
  std::string label_prefix;

  command.Input("MODEL", model_path, "A classifier, or with --rows any fastText model").Required();
  command.Choice("--rows", rows, {{"f16", RowType::kHalf}, {"int8", RowType::kInt8}},
                 "Only store the input rows at a half or a quarter of the size");
  cli::QuantizingCommand quantizing(command);
  cli::DeclareExamplePaths(command, "--input", input, "Examples to retrain on");
  cli::DeclareFurtherExampleFlags(command, input);
  cli::DeclareExampleFlags(command, input, label_prefix);
  cli::DeclareScheduleFlags(command, retraining);
  command.Switch("--exact", retraining.exact,
                 "Retrain as ft-train --exact trains, to fastText's bytes");
  command.Threads("--thread");
  command.Output(output_path, "The smaller model").Required();
  command.VerbosityLevel();
  for (const char* name : {"--cutoff", "--retrain", "--dsub", "--qnorm", "--qout"})
    command.Declared(name).Excludes("--rows");
  for (const char* name :
       {"--input", "--class", "--lowercase", "--normalize", "--unicode-breaks", "--label-prefix",
        "--field", "--encoding", "--plain", "--on-error", "--epoch", "--lr"})
    command.Declared(name).Needs("--retrain");

  return command.Run(argc, argv, [&] {
    if ((command.Given("--input") || command.Given("--class")) && !command.Given("--cutoff"))
      command.Refuse({"--retrain"}, "needs --cutoff");

    io::Output output = command.OpenOutput(output_path, data::FileFormat::kBinary);
    const fasttext::Model model = fasttext::LoadModel(model_path, command.context());
    retraining.label = model.LabelPrefix(label_prefix);
    const fasttext::Model smaller = rows == RowType::kFloat
                                        ? quantizing.Run(model, input, retraining)
                                        : fasttext::Compact(model, rows, command.context());
    smaller.Write(output.sink());
    output.Commit();
  });
}
