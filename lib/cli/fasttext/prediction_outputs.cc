#include "lib/cli/fasttext/prediction_outputs.h"

#include <filesystem>

#include "lib/cli/record_flags.h"
#include "lib/fasttext/files/labelling.h"

namespace latent::cli {

namespace fs = std::filesystem;
using data::FileFormat;

PredictionOutputs::PredictionOutputs(Command& command) : command_(command) {
  command.Path("--rejects", "FILE", rejects_path_, "Where the other documents go");
  command.Path("--split-by-label", "DIR", split_folder_, "Write a file for each top label")
      .Excludes("--output");
  command.Text("--split-suffix", "TEXT", split_suffix_, "Ends their names, such as .jsonl.zst")
      .ShowDefault("that of the format")
      .Needs("--split-by-label");
  command.Switch("--overwrite", overwrite_, "Replace or remove the files of an earlier split")
      .Needs("--split-by-label");
  command.Output(kept_path_, "The answers");
}

std::optional<FileFormat> PredictionOutputs::NamedFormat() const {
  return NamedRecordFormat({kept_path_, split_suffix_, rejects_path_});
}

data::RecordOutputs& PredictionOutputs::Open(const fasttext::LabelNames& names, bool has_fields) {
  if (split_folder_.empty()) {
    outputs_.kept.emplace(OpenRecordOutput(command_, kept_path_));
  } else {
    folder_.emplace(split_folder_);
  }
  if (!rejects_path_.empty()) outputs_.rejects.emplace(OpenRecordOutput(command_, rejects_path_));
  const FileFormat of_nothing =
      NamedFormat().value_or(has_fields ? FileFormat::kJson : FileFormat::kText);
  outputs_.settle = [this, &names, of_nothing](std::optional<FileFormat> format) {
    Settle(names, format.value_or(of_nothing));
  };
  return outputs_;
}

void PredictionOutputs::Settle(const fasttext::LabelNames& names, FileFormat format) {
  command_.RequireFitting(folder_ ? split_suffix_ : kept_path_, format);
  command_.RequireFitting(rejects_path_, format);
  if (!folder_) return;
  if (split_suffix_.empty()) split_suffix_ = data::UsualSuffix(format);
  for (size_t part = 0; part <= names.size(); ++part) {
    const std::string& path = part_paths_.emplace_back(
        fs::path(split_folder_) / (fasttext::PartName(names, part) + split_suffix_));
    io::RequireRegularOrAbsent(path);
    command_.ClaimOutput(path);
  }
  RefuseEarlierSplit();
  const std::optional<io::Compression> compression = io::CompressionForName(split_suffix_);
  const auto open = [this, compression](size_t part, bool is_named) {
    return io::Output(part_paths_[part], command_.context(), compression, {.is_named = is_named});
  };
  outputs_.split = {open, compression, io::MaxUnnamedDrafts()};
}

void PredictionOutputs::RefuseEarlierSplit() const {
  for (const std::string& path : part_paths_) {
    if (overwrite_ || !fs::exists(path)) continue;
    throw UsageError(
        path +
        " exists; give each input its own folder, or replace the whole split with --overwrite");
  }
}

void PredictionOutputs::Commit() {
  RefuseEarlierSplit();  // Another job may have finished meanwhile.
  command_.context().guard.Check();
  io::CommitTogether(outputs_);
  if (folder_) folder_->Keep();
  for (size_t part = 0; overwrite_ && part < part_paths_.size(); ++part) {
    if (!outputs_.parts.contains(part)) fs::remove(part_paths_[part]);
  }
}

}  // namespace latent::cli
