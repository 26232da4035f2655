// ft-vectors: word and sentence vectors, nearest neighbours and analogies.
#include <string>

#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/model_text.h"
#include "lib/fasttext/files/vector_queries.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;
  using Kind = fasttext::VectorQueries::Kind;
  cli::Command command(
      {.name = "ft-vectors",
       .summary = "Print the vectors or the neighbours of words, from a fastText model.",
       .example = "echo king queen | ft-vectors wiki.bin\n"
                  "echo berlin germany france | ft-vectors wiki.bin --analogies -k 3"});
  std::string model_path;
  data::RecordInputs inputs;
  std::string output_path;
  fasttext::VectorQueries queries;
  bool vocabulary = false;

  command.Input("MODEL", model_path, "Any fastText model, or a .vec file").Required();
  command.Inputs("INPUT", inputs.paths, "Words, or lines, records or folders of text");
  cli::DeclareRecordFlags(command, inputs);
  cli::DeclareIdField(command, inputs).Needs("--sentences");
  command.Shorthand("--sentences", queries.kind, Kind::kSentences,
                    "Print the vector of each record");
  command.Shorthand("--neighbours", queries.kind, Kind::kNeighbours,
                    "Print the nearest words to each word");
  command.Shorthand("--analogies", queries.kind, Kind::kAnalogies,
                    "Print the nearest words to A - B + C, for lines of three");
  command.Switch("--vocabulary", vocabulary, "Read nothing, and write the model's .vec file")
      .Excludes("INPUT");
  command.AllowOnlyOne({"--sentences", "--neighbours", "--analogies", "--vocabulary"});
  for (const char* name : {"--field", "--encoding", "--plain", "--on-error"})
    command.Declared(name).Excludes("--vocabulary");
  command.Number("-k", queries.k, {1}, "How many nearest words");
  command.Threads();
  command.Output(output_path, "The answers; vectors go to a .npy file as one matrix");

  return command.Run(argc, argv, [&] {
    const bool lists = queries.kind == Kind::kNeighbours || queries.kind == Kind::kAnalogies;
    if (!lists) command.Refuse({"-k"}, "needs --neighbours or --analogies");

    const bool has_tabs = lists || !inputs.id_field.empty();
    queries.as_matrix = !lists && data::FormatOfName(output_path) == FileFormat::kNumPy;
    if (queries.as_matrix) command.Refuse({"--id-field"}, "has no place in a .npy file");
    io::Output output = command.OpenOutput(output_path, queries.as_matrix ? FileFormat::kNumPy
                                                        : has_tabs        ? FileFormat::kTsv
                                                                          : FileFormat::kText);
    const fasttext::Model model = fasttext::LoadModelOrVectors(model_path, command.context());
    if (!vocabulary) {
      fasttext::AnswerQueries(fasttext::Vectors(model, model.LabelPrefix()), inputs, queries,
                              output, command.context());
    } else if (queries.as_matrix) {
      fasttext::WriteWordMatrix(fasttext::Vectors(model), output.sink());
    } else {
      fasttext::WriteWordVectors(model, command.context(), output.sink());
    }
    output.Commit();
  });
}
