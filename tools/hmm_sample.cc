// hmm-sample: draws random sequences from a hidden Markov model.
#include <map>
#include <optional>
#include <string>

#include "formats/hmm/sequences/symbol_text.h"
#include "lib/cli/command.h"
#include "lib/data/file_format.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/sampler.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;
  using Format = formats::SampleWriter::Format;

  cli::Command command(
      {.name = "hmm-sample",
       .summary = "Draw random sequences, and their true states, from a hidden Markov model.",
       .example = "hmm-sample health.json --count 3 --length 7 --seed 1\n"
                  "hmm-sample dna.json -l 1000000 -o dna.fa"});
  std::string model_path;
  std::string output_path;
  std::string states_path;
  Format format = Format::kText;
  hmm::SampleOptions options;
  command.Input("MODEL", model_path, "A JSON model, or one of Mahout's").Required();
  command.Number("-l,--length", options.length, {}, "Symbols in each sequence");
  command.Number("-n,--count", options.count, {}, "Sequences");
  command.Path("--true-states", "FILE", states_path, "The true states, a line for each sequence");
  command
      .Choice("--format", format,
              {{"text", Format::kText},
               {"chunks", Format::kChunks},
               {"fasta", Format::kFasta},
               {"tsv", Format::kTsv}},
              "A line for each sequence, a chunk file, FASTA, or lines of symbol, tab, state")
      .ShowDefault("by the name of -o, or text");
  command.Seed(options.seed);
  command.Threads(options.threads);
  command.Output(output_path, "The symbols");

  return command.Run(argc, argv, [&] {
    const formats::HmmParameters model = hmm::LoadHmm(model_path);
    const std::map<Format, FileFormat> files = {{Format::kText, FileFormat::kText},
                                                {Format::kChunks, FileFormat::kBinary},
                                                {Format::kFasta, FileFormat::kFasta},
                                                {Format::kTsv, FileFormat::kTsv}};
    for (const auto& [named, file] : files) {
      if (!command.Given("--format") && data::FormatOfName(output_path) == file) format = named;
    }
    io::Output out = command.OpenOutput(output_path, files.at(format));
    formats::SampleWriter writer(out.sink(), model, format);
    std::optional<io::Output> states_out;
    std::optional<formats::SymbolTextWriter> states;
    if (!states_path.empty()) {
      states.emplace(states_out.emplace(command.OpenOutput(states_path, FileFormat::kText)).sink(),
                     model.states);
    }
    hmm::SampleSequences(model, options, writer, states ? &*states : nullptr, command.console());
    writer.Finish();
    io::CommitTogether(states_out, out);
  });
}
