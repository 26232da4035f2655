// ft-vectors: word and sentence vectors, nearest neighbours and analogies.
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/files/model_text.h"
#include "lib/fasttext/files/vector_queries.h"

int main(int argc, char** argv) {
  using namespace latent;
  using Kind = fasttext::VectorQueries::Kind;
  cli::Command command(
      {.name = "ft-vectors",
       .summary = "Print the vectors or the neighbours of words, from a fastText model.",
       .example = "echo king queen | ft-vectors wiki.bin\n"
                  "echo berlin germany france | ft-vectors wiki.bin --analogies -k 3"});
  std::string model_path;
  std::vector<std::string> inputs;
  std::string output_path;
  fasttext::VectorQueries queries;
  bool vocabulary = false;

  command.Input("MODEL", model_path, "Any fastText model").Required();
  command.Inputs("INPUT", inputs, "Words, or lines of them");
  command.Shorthand("--sentences", queries.kind, Kind::kSentences, "Print the vector of each line");
  command.Shorthand("--neighbours", queries.kind, Kind::kNeighbours,
                    "Print the nearest words to each word");
  command.Shorthand("--analogies", queries.kind, Kind::kAnalogies,
                    "Print the nearest words to A - B + C, for lines of three");
  command.Switch("--vocabulary", vocabulary, "Read nothing, and write the model's .vec file")
      .Excludes("INPUT");
  command.Number("-k", queries.k, {1}, "How many nearest words");
  command.Threads(queries.threads);
  command.Output(output_path, "The answers");

  return command.Run(argc, argv, [&] {
    command.AllowOnlyOne({"--sentences", "--neighbours", "--analogies", "--vocabulary"});
    if (queries.kind != Kind::kNeighbours && queries.kind != Kind::kAnalogies) {
      command.Refuse({"-k"}, "needs --neighbours or --analogies");
    }

    io::Output output = command.OpenOutput(output_path);
    const fasttext::Model model(model_path);
    if (vocabulary) {
      fasttext::WriteWordVectors(model, queries.threads, output.sink());
    } else {
      fasttext::AnswerQueries(fasttext::Vectors(model), inputs, queries, output, command.console());
    }
    output.Commit();
  });
}
