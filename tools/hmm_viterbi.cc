// hmm-viterbi: decodes sequences of symbols into the most probable hidden states.
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/decode_files.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/forward_backward/posterior.h"
#include "lib/hmm/viterbi/decode.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;
  using Format = hmm::StateOutput::Format;

  cli::Command command(
      {.name = "hmm-viterbi",
       .summary = "Find the most probable hidden states of each sequence, however long it is.",
       .example = "echo normal cold dizzy | hmm-viterbi health.json\n"
                  "hmm-viterbi islands.json genome.fa.gz --format bed -o out.bed\n"
                  "hmm-viterbi tagger.json words.txt --tokens --format tsv"});
  std::string model_path;
  std::vector<std::string> inputs;
  hmm::SequenceReader::Options reading;
  std::string output_path;
  hmm::StateOutput::Options writing;
  hmm::DecodeOptions options{.max_memory = 256 << 20};
  cli::DeclareSequenceInputs(command, inputs, reading, &model_path);
  cli::DeclareUnknownSymbols(command, reading);
  command
      .Choice("--format", writing.format,
              {{"text", Format::kText},
               {"chunks", Format::kChunks},
               {"bed", Format::kBed},
               {"tsv", Format::kTsv},
               {"jsonl", Format::kJsonl}},
              "A line a sequence, a chunk file, a line a segment, a line a symbol, or JSON")
      .ShowDefault("what the name after -o says, or text");
  command.Switch("--names", writing.names, "Open each line of text with its name and a tab");
  command.Switch("--scores", options.scores, "Add each sequence's path score and log-likelihood");
  command.Switch(
      "--posterior", writing.confidences,
      "Choose the most probable state at each symbol on its own, and add its probability");
  cli::DeclareChunkSize(command, options.chunk_size,
                        "The most symbols decoded or stored at a time. It never changes a path");
  cli::DeclareMemoryFlags(command, options.max_memory, options.temp_dir);
  command.Shard(reading.shard);
  command.Threads(options.threads);
  command.Output(output_path, "The states");

  return command.Run(argc, argv, [&] {
    if (model_path.empty()) throw cli::UsageError("MODEL is required (see --help)");
    // Text with names or scores is tab-separated too, so it may go to a .tsv file.
    const bool has_columns = writing.names || options.scores;
    const std::optional<FileFormat> named = data::FormatOfName(output_path);
    const std::map<Format, FileFormat> files = {
        {Format::kText, has_columns && named == FileFormat::kTsv ? *named : FileFormat::kText},
        {Format::kChunks, FileFormat::kBinary},
        {Format::kBed, FileFormat::kBed},
        {Format::kTsv, FileFormat::kTsv},
        {Format::kJsonl, FileFormat::kJson}};
    const auto promised =
        std::ranges::find_if(files, [&](auto each) { return each.second == named; });
    if (!command.Given("--format") && promised != files.end()) writing.format = promised->first;
    const bool is_binary = writing.format == Format::kChunks;
    if (writing.format != Format::kText) command.Refuse({"--names"}, "needs --format text");
    if (is_binary || writing.format == Format::kTsv) {
      command.Refuse({"--scores"}, "needs --format text, bed or jsonl");
    }
    options.errors = reading.errors;
    reading.shortens_names = is_binary;
    writing.chunk_size = options.chunk_size;
    writing.temp_dir = options.temp_dir;

    const formats::HmmParameters model = hmm::LoadHmm(model_path, options.max_memory);
    io::Output out = command.OpenOutput(output_path, files.at(writing.format));
    cli::PrepareTempDir(command, options.temp_dir);
    hmm::StateOutput states(out.sink(), model.states, writing);
    states.Request(reading);
    hmm::SequenceReader reader(inputs, hmm::SymbolCoder::Fixed(model.symbols), reading);

    options.flush = [&] { out.Flush(); };
    const auto decode = writing.confidences ? hmm::DecodePosteriors : hmm::DecodeSequences;
    decode(model, reader, states.writer(), options, command.console());
    states.writer().Finish();
    reader.Conclude(command.console());
    out.Commit();
  });
}
