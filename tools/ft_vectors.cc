// ft-vectors: word and sentence vectors, nearest neighbours and analogies.
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/vectors/model_text.h"
#include "lib/fasttext/vectors/vector_queries.h"

int main(int argc, char** argv) {
  using namespace latent;
  using Kind = fasttext::VectorQueries::Kind;
  cli::Command command({"ft-vectors",
                        "Give the vector of each word of the input, from a fastText model.",
                        "echo king queen | ft-vectors wiki.bin\n"
                        "echo berlin germany france | ft-vectors wiki.bin --analogies -k 3"});
  std::string model_path;
  std::vector<std::string> inputs;
  std::string output_path;
  fasttext::VectorQueries queries;
  bool sentences = false;
  bool neighbours = false;
  bool analogies = false;
  bool vocabulary = false;

  command.Input("MODEL", model_path, "Any fastText model").Required();
  command.Inputs("INPUT", inputs, "Words, or lines of them");
  command.Switch("--sentences", sentences, "Give the vector of each line");
  command.Switch("--neighbours", neighbours, "Give the nearest words to each word");
  command.Switch("--analogies", analogies,
                 "Give the nearest words to A - B + C, for lines of three");
  command.Switch("--vocabulary", vocabulary, "Read nothing, and write the model's .vec file")
      .Excludes("INPUT");
  command.Number("-k", queries.k, {1}, "How many nearest words");
  command.Threads(queries.threads);
  command.Output(output_path, "Where the answers go");

  return command.Run(argc, argv, [&] {
    if (sentences + neighbours + analogies + vocabulary > 1) {
      throw cli::UsageError(
          "choose one of --sentences, --neighbours, --analogies and --vocabulary");
    }
    if (sentences) queries.kind = Kind::kSentences;
    if (neighbours) queries.kind = Kind::kNeighbours;
    if (analogies) queries.kind = Kind::kAnalogies;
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
