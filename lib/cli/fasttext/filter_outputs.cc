#include "lib/cli/fasttext/filter_outputs.h"

#include <malloc.h>

#include <algorithm>

#include "lib/cli/record_flags.h"
#include "lib/io/input.h"

namespace latent::cli {
namespace {

using data::FileFormat;
using data::NamesFolder;

}  // namespace

FilterOutputs::FilterOutputs(Command& command) : command_(command) {
  command.Output(paths_.kept, "The folder of the kept documents; for one input, also a file")
      .value_name = "DIR";
  command.Path("--rejects", "DIR", paths_.rejects, "The same for the others, with their reasons");
  command.List("--include", "GLOB", paths_.patterns,
               "Take only such files from a folder, as in '*.parquet'");
  command.Switch("--overwrite", paths_.overwrite,
                 "Replace or remove outputs that were not made of these inputs");
  command.report().AllowNewFolder();
}

void FilterOutputs::Filter(fasttext::FilterOptions options) {
  const fasttext::FilterTotals totals = IsTree(options) ? ToTree(options) : ToFiles(options);
  io::PendingFile::Publish(drafts_);
  command_.report().Extend(fasttext::FilterStats(totals, options.stages, options.inputs.shard));
}

bool FilterOutputs::IsTree(const fasttext::FilterOptions& options) const {
  const std::vector<std::string>& inputs = options.inputs.paths;
  return inputs.size() > 1 || data::IsFolder(inputs.front()) || options.split_stage ||
         NamesFolder(paths_.kept) || NamesFolder(paths_.rejects);
}

fasttext::FilterTotals FilterOutputs::ToTree(const fasttext::FilterOptions& options) {
  for (const std::string& path : {paths_.kept, paths_.rejects}) {
    if (path == io::kStandardStream)
      throw UsageError("several shards, or a split, are written to folders; name one with -o");
    if (!NamesFolder(path) && (data::FormatOfName(path) || io::CompressionForName(path))) {
      throw UsageError(path +
                       ": would be a folder of shards, but is named like a file; end it with / if "
                       "you mean that");
    }
  }
  const data::Mirror mirror(options.inputs, paths_, command_.context());
  RunReport& report = command_.report();
  if (!report.path().empty() && mirror.MayWrite(report.path())) report.RefuseClash();
  report.Open();  // It may lie in a folder that has only now been created.
  // The listings of a large tree are done with, and other threads could not reuse their memory.
  command_.context().listed_folders.clear();
  malloc_trim(0);
  return fasttext::FilterTree(options, mirror, command_.context());
}

fasttext::FilterTotals FilterOutputs::ToFiles(fasttext::FilterOptions& options) {
  command_.Refuse({"--include"}, "chooses among the files of a folder");
  options.fields.named = NamedRecordFormat({paths_.kept, paths_.rejects});
  files_.kept.emplace(OpenRecordOutput(command_, paths_.kept));
  if (!paths_.rejects.empty()) files_.rejects.emplace(OpenRecordOutput(command_, paths_.rejects));
  command_.report().Open();
  files_.settle = [&](std::optional<FileFormat> format) {
    for (const std::string& path : {paths_.kept, paths_.rejects})
      command_.RequireFitting(path,
                              format.value_or(options.fields.named.value_or(FileFormat::kText)));
  };
  fasttext::FilterTotals totals = fasttext::FilterStream(options, files_, command_.context());
  files_.Finish(drafts_);
  totals.tally.Add({fasttext::Tally::Count::kKeptFileBytes}, files_.kept->output().stored_bytes());
  return totals;
}

}  // namespace latent::cli
