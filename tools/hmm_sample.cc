// hmm-sample: draws random sequences from a hidden Markov model.
#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/data/file_format.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/write_sample.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;

  cli::Command command(
      {.name = "hmm-sample",
       .summary = "Draw random sequences, and their true states, from a hidden Markov model.",
       .example = "hmm-sample health.json --count 3 --length 7 --seed 1\n"
                  "hmm-sample dna.json -l 1000000 -o dna.fa"});
  std::string model_path;
  std::string output_path;
  std::string states_path;
  FileFormat format = FileFormat::kText;
  hmm::SampleOptions options;
  command.Input("MODEL", model_path, "A JSON model, or one of Mahout's or ChromHMM's").Required();
  command.Number("-l,--length", options.length, {}, "Steps in each sequence");
  command.Number("-n,--count", options.count, {}, "Sequences");
  command.Path("--true-states", "FILE", states_path, "The true states, a line for each sequence");
  command
      .Choice("--format", format,
              {{"text", FileFormat::kText},
               {"chunks", FileFormat::kBinary},
               {"fasta", FileFormat::kFasta},
               {"tsv", FileFormat::kTsv},
               {"csv", FileFormat::kCsv},
               {"npy", FileFormat::kNumPy}},
              "A line for each sequence, a chunk file, FASTA, a row for each step with its state, "
              "or NumPy's")
      .ShowDefault("by the name of -o, or csv for named columns, or text");
  command.Seed(options.seed);
  command.Threads();
  command.Output(output_path, "The sequences");

  return command.Run(argc, argv, [&] {
    const formats::HmmParameters model = hmm::LoadHmm(model_path, command.context());
    const FileFormat named = data::FormatOfName(output_path).value_or(FileFormat::kText);
    if (!command.Given("--format")) {
      if (model.density && (!model.density->columns.is_numbers() || options.count != 1))
        format = FileFormat::kCsv;
      for (const FileFormat each :
           {FileFormat::kFasta, FileFormat::kTsv, FileFormat::kCsv, FileFormat::kNumPy})
        format = named == each ? each : format;
    }
    io::Output out = command.OpenOutput(output_path, format);
    std::optional<io::Output> states_out;
    if (!states_path.empty())
      states_out.emplace(command.OpenOutput(states_path, FileFormat::kText));
    hmm::WriteSample(model, options, format, out.sink(), states_out ? states_out->sink() : nullptr,
                     command.context());
    io::CommitTogether(states_out, out);
  });
}
