#include "lib/cli/sequence_flags.h"

namespace latent::cli {

void DeclareSequenceInputs(Command& command, std::vector<std::string>& paths,
                           data::SequenceReader::Options& options) {
  using Per = data::SequenceReader::Per;
  Flag& positional =
      command.Inputs("INPUT", paths, "Text, FASTA, chunk files, or directories of them");
  command.Custom("-i,--input", "PATH", positional.assign, "An INPUT, as Mahout names it").arity =
      Flag::Arity::kRepeated;
  command
      .Choice("--per", options.per, {{"file", Per::kFile}, {"line", Per::kLine}},
              "What one sequence is in text")
      .ShowDefault("line, but file in a directory");
  command.Switch("--tokens", options.tokens,
                 "Text has a token a line, before any tab, and an empty line between sequences");
}

void DeclareUnknownSymbols(Command& command, data::SequenceReader::Options& options) {
  command.Choice("--unknown", options.unknown_is_missing, {{"error", false}, {"missing", true}},
                 "Whether a symbol that the model lacks is an error, or says nothing of the state");
}

}  // namespace latent::cli
