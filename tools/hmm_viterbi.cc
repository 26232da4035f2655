// hmm-viterbi: decodes sequences into the most probable hidden states.
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/decode_files.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/series/series_reader.h"

namespace latent {
namespace {

using data::FileFormat;
using Probabilities = hmm::DecodeJob::Probabilities;

// Sets the job's format, and returns what the output's name may promise.
FileFormat SettleFormat(const cli::Command& command, const std::string& output_path,
                        hmm::DecodeJob& job) {
  const FileFormat named = data::FormatOfName(output_path).value_or(FileFormat::kText);
  // Text with names or scores is tab-separated too, so it may go to a .tsv file.
  const bool suits_text = named == FileFormat::kTsv && (job.names || job.decoding.scores);
  const bool is_ours = named == FileFormat::kBed || named == FileFormat::kCsv ||
                       named == FileFormat::kTsv || named == FileFormat::kJson;
  if (!command.Given("--format")) {
    if (job.probabilities != Probabilities::kNone) job.format = FileFormat::kCsv;
    if (is_ours && !suits_text) job.format = named;
  }
  const bool is_text = job.format == FileFormat::kText;
  const bool is_table = job.format == FileFormat::kCsv || job.format == FileFormat::kTsv;
  if (!is_text) command.Refuse({"--names"}, "needs --format text");
  if (!is_table) command.Refuse({"--probabilities", "--prefix"}, "needs --format csv or tsv");
  if (job.format != FileFormat::kBed) command.Refuse({"--coordinates"}, "needs --format bed");
  if (job.format == FileFormat::kBinary || is_table)
    command.Refuse({"--scores"}, "needs --format text, bed or jsonl");
  if (job.probabilities == Probabilities::kFiltered)
    command.Refuse({"--posterior"}, "looks ahead, which --probabilities filtered does not");
  return is_text && suits_text ? named : job.format;
}

void DeclareStickyModel(cli::Command& command, hmm::StickyModel& sticky) {
  command
      .Number("--stay", sticky.stay, {0, 1},
              "In place of a MODEL: each column has a state's likelihoods, and this is the chance "
              "of staying")
      .ShowDefault("")
      .Excludes("--model");
  command.Switch("--log", sticky.are_logs, "Those are natural logarithms, or logits")
      .Needs("--stay");
  const auto set_priors = [&sticky](const std::string& text) {
    sticky.priors.clear();
    for (const std::string& prior : cli::ParseList(text))
      sticky.priors.push_back(cli::ParseInRange<double>(prior, {cli::kAboveZero, 1}));
  };
  command
      .Custom("--priors", "X,...", set_priors,
              "Divide a classifier's outputs by these shares of its classes")
      .Needs("--stay");
}

}  // namespace
}  // namespace latent

int main(int argc, char** argv) {
  using namespace latent;

  cli::Command command(
      {.name = "hmm-viterbi",
       .summary = "Find the most probable hidden states of each sequence, however long it is.",
       .example = "echo normal cold dizzy | hmm-viterbi health.json\n"
                  "hmm-viterbi islands.json genome.fa.gz --format bed -o out.bed\n"
                  "hmm-viterbi tagger.json words.txt --tokens --format tsv\n"
                  "hmm-viterbi q.json quakes.csv --format csv --probabilities filtered\n"
                  "hmm-viterbi --stay 0.9 frames-by-classes.npy"});
  std::string model_path;
  std::string output_path;
  hmm::DecodeJob job;
  hmm::StickyModel sticky{.stay = -1};
  DeclareStickyModel(command, sticky);
  cli::DeclareSequenceInputs(command, job.inputs, job.reading, &model_path,
                             [&] { return sticky.stay < 0; });
  cli::DeclareSeriesFlags(command, job.reading);
  command
      .List("--coordinates", "NAME", job.reading.series.coordinates,
            "The columns of each row's start and end, for BED")
      .Needs("--id-field")
      .Excludes("--bin-width");
  cli::DeclareUnknownSymbols(command, job.reading);
  command
      .Choice("--format", job.format,
              {{"text", FileFormat::kText},
               {"chunks", FileFormat::kBinary},
               {"bed", FileFormat::kBed},
               {"csv", FileFormat::kCsv},
               {"tsv", FileFormat::kTsv},
               {"jsonl", FileFormat::kJson}},
              "A line a sequence, a chunk file, a line a segment, a row a step, or JSON")
      .ShowDefault("what the name after -o says, or text");
  command.Switch("--names", job.names, "Open each line of text with its name and a tab");
  command.Switch("--scores", job.decoding.scores,
                 "Add each sequence's path score and log-likelihood");
  command.Switch(
      "--posterior", job.posterior,
      "Choose the most probable state at each symbol on its own, and add its probability");
  command.Choice("--probabilities", job.probabilities,
                 {{"smoothed", Probabilities::kSmoothed}, {"filtered", Probabilities::kFiltered}},
                 "Add p_STATE for every state, given all the sequence or only the rows so far");
  command.Text("--prefix", "TEXT", job.prefix, "Open the names of the new columns with this");
  cli::DeclareChunkSize(command, job.decoding.chunk_size,
                        "The most symbols decoded or stored at a time. It never changes a path");
  cli::DeclareMemoryFlags(command);
  command.Shard(job.reading.shard);
  command.Threads();
  command.Output(output_path, "The states");

  return command.Run(argc, argv, [&] {
    if (model_path.empty() && sticky.stay < 0)
      throw cli::UsageError("MODEL is required (see --help)");
    if (!job.reading.series.coordinates.empty() && job.reading.series.coordinates.size() != 2)
      throw cli::UsageError("--coordinates takes two columns: the start and the end");
    std::optional<hmm::Model> model;
    if (!model_path.empty()) model.emplace(hmm::LoadHmm(model_path, command.context()));
    cli::CheckInputFlags(command, !model || model->parameters().density);
    if (!model || hmm::ReadsSeries(model->parameters(), job.reading))
      command.Refuse({"--shard"}, "cannot divide a series; give each run its own files");
    io::Output out = command.OpenOutput(output_path, SettleFormat(command, output_path, job));
    cli::PrepareMemory(command);
    model ? hmm::DecodeFiles(*model, job, out, command.context())
          : hmm::DecodeFiles(sticky, job, out, command.context());
    out.Commit();
  });
}
