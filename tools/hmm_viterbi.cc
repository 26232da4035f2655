// Decodes sequences of symbols into the most probable hidden states.

#include <string>
#include <vector>

#include "formats/chunk_file.h"
#include "formats/symbol_text.h"
#include "lib/cli/command.h"
#include "lib/data/hmm_file.h"
#include "lib/data/sequence_reader.h"
#include "lib/hmm/viterbi.h"

int main(int argc, char** argv) {
  using namespace latent;
  using Content = cli::Command::Content;

  cli::Command command({.name = "hmm-viterbi",
                        .summary = "Finds the most probable hidden states of each sequence, "
                                   "exactly and in parallel, however long it is.",
                        .example =
                            "echo normal cold dizzy | hmm-viterbi health.json\n"
                            "hmm-viterbi model.json in.chunks --format chunks -o out.chunks"});
  std::string model_path;
  std::vector<std::string> inputs;
  std::string output_path;
  Content content = Content::kText;
  hmm::DecodeOptions options;
  command.Input("MODEL", model_path, "A JSON model").Required();
  command.Inputs("INPUT", inputs,
                 "Text with a sequence a line, directories with a sequence a file, or chunk files");
  command.Output(output_path, "The paths");
  command.Choice("--format", content, {{"text", Content::kText}, {"chunks", Content::kBinary}},
                 "A line of states for each sequence, or a chunk file");
  command.Number("--chunk-size", options.chunk_size, {1, formats::Chunk::kMostValues},
                 "The most symbols decoded or stored at a time. It never changes a path");
  command.Threads(options.threads);

  return command.Run(argc, argv, [&] {
    const formats::HmmParameters parameters = data::LoadHmm(model_path);
    data::SequenceReader reader(inputs, data::SymbolCoder::Fixed(parameters.symbols),
                                {.plain_lone_names = content == Content::kBinary});
    io::Output out = command.OpenOutput(output_path, content);
    options.flush = [&] { out.Flush(); };
    const auto decode_to = [&](formats::SequenceWriter&& writer) {
      hmm::DecodeSequences(parameters, reader, writer, options, command.console());
      writer.Finish();
    };
    if (content == Content::kText) {
      decode_to(formats::SymbolTextWriter(out.sink(), parameters.states));
    } else {
      decode_to(formats::ChunkFileWriter(out.sink(), parameters.states,
                                         formats::ChunkContent::kDecoded, options.chunk_size));
    }
    out.Commit();
  });
}
