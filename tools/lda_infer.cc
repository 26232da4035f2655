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
       .example =
           "lda-infer news.lda today.txt\n"
           "lda-infer news.lda posts.csv --field text --id-field id --carry all -o shares.csv"});
  std::string model_path;
  lda::BagInputs inputs;
  lda::BagRequest carried;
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
  command
      .List("--carry", "NAME", carried.fields,
            "Copy these columns of the input after the id, or all the others with all")
      .Needs("--field")
      .Suggest({"all"});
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
    if (format == Format::kMatrixMarket)
      command.Refuse({"--carry"}, "needs a format that has columns");
    carried.other_fields = std::erase(carried.fields, "all") > 0;
    io::Output output = command.OpenOutput(output_path, format);
    const formats::TopicModel model = lda::OpenTopicModel(model_path, command.context());
    lda::WriteDocTopics(model, inputs, carried, format, output, command.context());
    command.context().totals.written = command.context().totals.good;
    output.Commit();
  });
}
