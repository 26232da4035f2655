// ft-quantize: makes a fastText model smaller.
#include <string>

#include "lib/cli/fasttext/training_command.h"
#include "lib/fasttext/quantize/compact.h"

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
  fasttext::TrainOptions retraining{.rate = 0.05};

  command.Input("MODEL", model_path, "Any fastText model").Required();
  command.Choice("--rows", rows, {{"f16", RowType::kHalf}, {"int8", RowType::kInt8}},
                 "Only store the input rows at a half or a quarter of the size");
  cli::QuantizingCommand quantizing(command);
  command.Input("--input", retraining.input, "Text to retrain on, one example a line");
  cli::DeclareExampleFlags(command, retraining.format);
  command.Number("--epoch", retraining.settings.epochs, {1}, "Passes over the text");
  cli::DeclareFloat(command, "--lr", retraining.rate, "Learning rate at the start");
  command.Threads(retraining.threads, "--thread");
  command.Output(output_path, "The smaller model").Required();
  command.VerbosityLevel();

  return command.Run(argc, argv, [&] {
    if (command.Given("--rows")) {
      command.Refuse({"--cutoff", "--retrain", "--dsub", "--qnorm", "--qout"}, "excludes --rows");
    }
    if (!command.Given("--retrain")) {
      command.Refuse({"--input", "--label-prefix", "--field", "--on-error", "--epoch", "--lr"},
                     "needs --retrain");
    }
    if (!retraining.input.empty() && !command.Given("--cutoff"))
      command.Refuse({"--retrain"}, "needs --cutoff");

    io::Output output = command.OpenOutput(output_path, cli::Command::Content::kBinary);
    if (rows == RowType::kFloat) {
      quantizing.Run(model_path, retraining, output);
    } else {
      parallel::ThreadPool pool(retraining.threads);
      fasttext::WriteCompacted(fasttext::Model(model_path), rows, pool, output.sink());
    }
    output.Commit();
  });
}
