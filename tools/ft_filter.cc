// ft-filter: passes shards of documents through several fastText classifiers.
#include "lib/cli/fasttext/filter_outputs.h"
#include "lib/cli/fasttext/filter_rules.h"
#include "lib/cli/record_flags.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "ft-filter",
       .summary = "Filter shards of documents with several classifiers, in a run that can resume.",
       .example = "ft-filter crawl -o kept --rejects gone --stats stats.json \\\n"
                  "  --model language=glotlid.bin --keep language=de,ja,ru --min language=0.8 \\\n"
                  "  --model quality=dclm.bin --min quality:hq=0.2"});
  fasttext::FilterOptions options;
  command.Inputs("INPUT", options.inputs.paths,
                 "Folders or files of JSON Lines, Parquet, CSV or WET");
  cli::FilterOutputs outputs(command);
  cli::FilterRules rules(command);
  command.Text("--under", "KEY", options.fields.parent, "Put the new fields inside this object");
  command.Text("--reason-name", "NAME", options.fields.reason_name,
               "The field of a reject's reason");
  command.Switch("--exact", options.exact, "Give fastText's scores to the last digit");
  cli::DeclareRecordFlags(command, options.inputs);
  command.Declared("--field").ShowDefault("text");
  command.Shard(options.inputs.shard).help = "Do part I of N, from 0: a share of a folder's files";
  command.Threads();

  return command.Run(argc, argv, [&] {
    if (options.inputs.plain) {
      command.Refuse({"--under", "--score", "--list", "--lines", "--paragraphs"},
                     "adds fields, which --plain lines cannot take");
    } else if (options.inputs.fields.empty()) {
      options.inputs.fields = {"text"};
    }
    if ((options.fields.parent + options.fields.reason_name).find('.') != std::string::npos)
      throw cli::UsageError("--under and --reason-name each take one key, which has no dot");
    rules.Load(options);
    outputs.Filter(std::move(options));
  });
}
