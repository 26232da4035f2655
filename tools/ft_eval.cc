// ft-eval: measures a fastText classifier on labelled examples.
#include <string>

#include "lib/cli/fasttext/evaluation_command.h"
#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "ft-eval",
       .summary = "Measure a fastText classifier on labelled examples.",
       .example = "ft-eval news.bin test.txt.gz --fail-under 0.9 -o report.json\n"
                  "ft-eval news.bin test.txt --mistakes wrong.csv --save-thresholds news.yml"});
  std::string model_path;
  fasttext::ExampleInputs test;
  std::string output_path;
  std::string label_prefix;

  command.Input("MODEL", model_path, "A fastText classifier").Required();
  cli::DeclareExamplePaths(command, "TEST", test, "Examples with their labels, as for training");
  cli::DeclareExampleFlags(command, test, label_prefix);
  cli::DeclareFurtherExampleFlags(command, test);
  cli::DeclareIdField(command, test.records);
  cli::EvaluationCommand report(command);
  command.Threads();
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    cli::RequireExamples(test, "TEST");
    report.Open(output_path);
    const fasttext::Model model = fasttext::LoadModel(model_path, command.context());
    const fasttext::Classifier classifier(model, model.LabelPrefix(label_prefix));
    fasttext::Evaluation evaluation = fasttext::EvaluateFiles(
        classifier, test, report.Options(classifier.names()), command.context());
    report.Write(evaluation, model_path);
    report.Commit();
  });
}
