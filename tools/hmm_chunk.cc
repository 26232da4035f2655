// hmm-chunk: packs sequences into a chunk file, or turns one back into text.
#include <string>
#include <vector>

#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/symbol_text.h"
#include "formats/hmm/sequences/token_text.h"
#include "formats/text.h"
#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/sequence_reader.h"

int main(int argc, char** argv) {
  using namespace latent;
  using Content = cli::Command::Content;

  cli::Command command(
      {.name = "hmm-chunk",
       .summary =
           "Pack sequences into an indexed, checksummed chunk file, or turn one back into text.",
       .example = "hmm-chunk monday.txt traces/ -o week.chunks\n"
                  "hmm-chunk --unchunk week.chunks --names"});
  std::vector<std::string> inputs;
  hmm::SequenceReader::Options reading;
  std::string output_path;
  size_t chunk_size = formats::kDefaultChunkSize;
  bool unchunk = false;
  bool names = false;
  int threads = 0;
  cli::DeclareSequenceInputs(command, inputs, reading);
  cli::DeclareChunkSize(command, chunk_size, "The most symbols in a chunk");
  command.Switch("-u,--unchunk", unchunk,
                 "Write the chunk files as text: a line a sequence, or with --tokens a symbol");
  command.Switch("--names", names, "Open each line of text with its name and a tab")
      .Needs("--unchunk")
      .Excludes("--tokens");
  command.Threads(threads).help = "Threads that decode bzip2";
  command.Output(output_path, "The chunk file, or the text");

  return command.Run(argc, argv, [&] {
    if (unchunk) {
      command.Refuse({"--per", "--plain", "--chunk-size"}, "excludes --unchunk");
      reading.accept = hmm::SequenceReader::Accept::kChunkFiles;
    }
    formats::Alphabet words;
    hmm::SequenceReader reader(inputs, hmm::SymbolCoder::Growing(words), reading);
    io::Output out = command.OpenOutput(output_path, unchunk ? Content::kText : Content::kBinary);
    const auto copy_to = [&](formats::SequenceWriter&& writer) {
      hmm::CopySequences(reader, writer, command.console());
      writer.Finish();
    };
    if (unchunk && reading.tokens) {
      copy_to(formats::TokenListWriter(out.sink(), words));
    } else if (unchunk) {
      copy_to(formats::SymbolTextWriter(out.sink(), words, names));
      if (const auto word = formats::FindNameWithWhitespace(words)) {
        command.console().Warn("the symbol " + formats::Quote(*word) +
                               " now reads as several; --tokens keeps it whole");
      }
    } else {
      copy_to(formats::ChunkFileWriter(out.sink(), words, formats::ChunkContent::kObserved,
                                       chunk_size));
    }
    out.Commit();
  });
}
