// hmm-viterbi: decodes sequences of symbols into the most probable hidden states.
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/decode_files.h"
#include "lib/hmm/files/hmm_file.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;

  cli::Command command(
      {.name = "hmm-viterbi",
       .summary = "Find the most probable hidden states of each sequence, however long it is.",
       .example = "echo normal cold dizzy | hmm-viterbi health.json\n"
                  "hmm-viterbi islands.json genome.fa.gz --format bed -o out.bed\n"
                  "hmm-viterbi tagger.json words.txt --tokens --format tsv"});
  std::string model_path;
  std::string output_path;
  hmm::DecodeJob job;
  cli::DeclareSequenceInputs(command, job.inputs, job.reading, &model_path);
  cli::DeclareUnknownSymbols(command, job.reading);
  command
      .Choice("--format", job.format,
              {{"text", FileFormat::kText},
               {"chunks", FileFormat::kBinary},
               {"bed", FileFormat::kBed},
               {"tsv", FileFormat::kTsv},
               {"jsonl", FileFormat::kJson}},
              "A line a sequence, a chunk file, a line a segment, a line a symbol, or JSON")
      .ShowDefault("what the name after -o says, or text");
  command.Switch("--names", job.names, "Open each line of text with its name and a tab");
  command.Switch("--scores", job.decoding.scores,
                 "Add each sequence's path score and log-likelihood");
  command.Switch(
      "--posterior", job.posterior,
      "Choose the most probable state at each symbol on its own, and add its probability");
  cli::DeclareChunkSize(command, job.decoding.chunk_size,
                        "The most symbols decoded or stored at a time. It never changes a path");
  cli::DeclareMemoryFlags(command);
  command.Shard(job.reading.shard);
  command.Threads();
  command.Output(output_path, "The states");

  return command.Run(argc, argv, [&] {
    if (model_path.empty()) throw cli::UsageError("MODEL is required (see --help)");
    const FileFormat named = data::FormatOfName(output_path).value_or(FileFormat::kText);
    // Text with names or scores is tab-separated too, so it may go to a .tsv file.
    const bool suits_text = named == FileFormat::kTsv && (job.names || job.decoding.scores);
    const bool is_ours =
        named == FileFormat::kBed || named == FileFormat::kTsv || named == FileFormat::kJson;
    if (!command.Given("--format") && is_ours && !suits_text) job.format = named;
    const bool is_text = job.format == FileFormat::kText;
    if (!is_text) command.Refuse({"--names"}, "needs --format text");
    if (job.format == FileFormat::kBinary || job.format == FileFormat::kTsv)
      command.Refuse({"--scores"}, "needs --format text, bed or jsonl");

    const hmm::Model model(hmm::LoadHmm(model_path, command.context()));
    io::Output out = command.OpenOutput(output_path, is_text && suits_text ? named : job.format);
    cli::PrepareMemory(command);
    hmm::DecodeFiles(model, job, out, command.context());
    out.Commit();
  });
}
