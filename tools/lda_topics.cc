// lda-topics: prints the topics of a model.
#include <cstdint>
#include <string>

#include "lib/cli/command.h"
#include "lib/data/topic_model_file.h"
#include "lib/lda/report.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-topics",
       .summary = "Prints each topic's number, its share of the corpus and its top words.",
       .example = "lda-topics news.lda --top 5\n"
                  "lda-topics news.lda --matrix -o topics.mtx"});
  std::string model_path;
  std::string output_path;
  uint32_t top = 10;
  bool matrix = false;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Number("--top", top, {1}, "Words for each topic");
  command.Switch("--matrix", matrix, "Write all probabilities as Matrix Market, topics by terms");
  command.Output(output_path, "Where to write");

  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(output_path);
    const formats::TopicModel model = data::OpenTopicModel(model_path);
    if (matrix) {
      lda::WriteProbabilities(model, output.sink());
    } else {
      lda::WriteTopWords(model, top, output.sink());
    }
    output.Commit();
  });
}
