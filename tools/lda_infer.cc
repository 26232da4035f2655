// lda-infer: gives each document its share of each topic.
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/files/write_doc_topics.h"

int main(int argc, char** argv) {
  using namespace latent;
  using Format = data::FileFormat;
  cli::Command command(
      {.name = "lda-infer",
       .summary =
           "Print each document's id, its number of known words and its share of each topic.",
       .example = "lda-infer news.lda today.txt\n"
                  "lda-infer news.lda posts.csv --field text --id-field id -o shares.csv"});
  std::string model_path;
  lda::BagInputs inputs;
  auto format = Format::kTsv;
  std::string output_path;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Inputs("INPUT", inputs.records.paths, "Text, folders, JSON Lines, tables, or one matrix");
  cli::DeclareBagFlags(command, inputs);
  command
      .Choice("--format", format,
              {{"tsv", Format::kTsv},
               {"csv", Format::kCsv},
               {"jsonl", Format::kJson},
               {"mm", Format::kMatrixMarket}},
              "A row for each document; CSV has a header")
      .ShowDefault("by the name of the output, or tsv");
  command.Shard(inputs.records.shard);
  command.Threads();
  command.Output(output_path, "The shares");

  return command.Run(argc, argv, [&] {
    for (const Format named : {Format::kCsv, Format::kJson, Format::kMatrixMarket}) {
      if (!command.Given("--format") && data::FormatOfName(output_path) == named) format = named;
    }
    if (format == Format::kMatrixMarket && !inputs.records.shard.is_whole()) {
      throw cli::UsageError(
          "a matrix opens with its size, so shards of it cannot be joined; use --format tsv or "
          "jsonl");
    }
    io::Output output = command.OpenOutput(output_path, format);
    const formats::TopicModel model = lda::OpenTopicModel(model_path, command.context());
    lda::WriteDocTopics(model, inputs, format, output, command.context());
    output.Commit();
  });
}
