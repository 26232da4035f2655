// hmm-chunk: packs sequences into a chunk file, or turns one back into text.
#include <string>
#include <vector>

#include "formats/hmm/sequences/chunk_file.h"
#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/data/folder.h"
#include "lib/hmm/files/packing.h"
#include "lib/hmm/files/sequence_folder.h"

namespace {

using namespace latent;

void UnpackIntoFolder(const std::vector<std::string>& inputs, const hmm::SequenceOptions& reading,
                      const std::string& path, cli::Command& command) {
  command.Refuse({"--names"}, "is for one file; in a folder, each file has its sequence's name");
  hmm::SequenceFolder folder(
      path, [&](const std::string& file) { command.ClaimOutput(file); }, command.context());
  hmm::UnpackSequences(
      inputs, reading, /*names=*/false, [&](std::string_view bytes) { folder.Write(bytes); },
      command.context(), [&](const formats::SequenceName& name) { folder.Open(name); });
  folder.Commit();
}

}  // namespace

int main(int argc, char** argv) {
  using data::FileFormat;

  cli::Command command(
      {.name = "hmm-chunk",
       .summary =
           "Pack sequences into an indexed, checksummed chunk file, or turn one back into text.",
       .example = "hmm-chunk monday.txt traces/ -o week.chunks\n"
                  "hmm-chunk --unchunk week.chunks --names\n"
                  "hmm-chunk --unchunk decoded.chunks -o decoded/"});
  std::vector<std::string> inputs;
  hmm::SequenceOptions reading;
  std::string output_path;
  size_t chunk_size = formats::kDefaultChunkSize;
  bool names = false;

  cli::DeclareSequenceInputs(command, inputs, reading);
  cli::DeclareUnknownSymbols(command, reading).help =
      "Whether an empty cell is an error, or is stored as NA";
  cli::DeclareChunkSize(command, chunk_size, "The most symbols in a chunk");
  command.Switch("-u,--unchunk", reading.unchunk,
                 "Write the chunk files as text: a line a sequence, or with --tokens a symbol");
  command.Switch("--names", names, "Open each line of text with its name and a tab")
      .Needs("--unchunk")
      .Excludes("--tokens");
  command.Threads().help = "Threads that decode bzip2";
  command.Output(output_path,
                 "The chunk file or the text; a folder, or a name that ends in /, gets a file for "
                 "each sequence");
  for (const char* name :
       {"--per", "--plain", "--chunk-size", "--separator", "--header", "--no-header", "--id-column",
        "--field", "--encoding", "--unknown", "--on-error"})
    command.Declared(name).Excludes("--unchunk");

  command.Declared("--id-field").Needs("--field");
  command.Declared("INPUT").help = "Text, FASTA, chunk files, or folders of them";

  return command.Run(argc, argv, [&] {
    if (reading.unchunk && data::NamesFolder(output_path))
      return UnpackIntoFolder(inputs, reading, output_path, command);
    const bool is_tsv = names && data::FormatOfName(output_path) == FileFormat::kTsv;
    io::Output out = command.OpenOutput(output_path, !reading.unchunk ? FileFormat::kBinary
                                                     : is_tsv         ? FileFormat::kTsv
                                                                      : FileFormat::kText);
    if (reading.unchunk) {
      hmm::UnpackSequences(inputs, reading, names, out.sink(), command.context());
    } else {
      hmm::PackSequences(inputs, reading, chunk_size, out.sink(), command.context());
    }
    out.Commit();
  });
}
