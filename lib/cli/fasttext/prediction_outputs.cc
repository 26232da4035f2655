#include "lib/cli/fasttext/prediction_outputs.h"

#include <filesystem>

namespace latent::cli {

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
  for (const std::string& name : {kept_path_, split_suffix_, rejects_path_}) {
    const std::optional<FileFormat> format = data::FormatOfName(name);
    if (format == FileFormat::kJson || format == FileFormat::kCsv || format == FileFormat::kTsv)
      return format;
  }
  return std::nullopt;
}

fasttext::Destinations PredictionOutputs::Open(const fasttext::LabelNames& names) {
  const FileFormat named = NamedFormat().value_or(FileFormat::kText);
  fasttext::Destinations destinations{
      .settle = [&](FileFormat format) { return Settle(names, format); }};
  if (split_folder_.empty()) {
    destinations.kept = &kept_.emplace(command_.OpenOutput(kept_path_, named));
  } else {
    by_label_.emplace(split_folder_, command_.context());
  }
  if (!rejects_path_.empty())
    destinations.rejects = &rejects_.emplace(command_.OpenOutput(rejects_path_, named));
  return destinations;
}

io::OutputSet* PredictionOutputs::Settle(const fasttext::LabelNames& names, FileFormat format) {
  for (const std::string& name : {kept_path_, split_suffix_, rejects_path_})
    data::RequireTruthfulName(name, format);
  if (!by_label_) return nullptr;
  if (split_suffix_.empty()) {
    split_suffix_ = format == FileFormat::kJson  ? ".jsonl"
                    : format == FileFormat::kCsv ? ".csv"
                    : format == FileFormat::kTsv ? ".tsv"
                                                 : ".txt";
  }
  io::OutputSet& files = *by_label_;
  for (size_t label = 0; label < names.size(); ++label)
    files.Add(names.FileStem(label) + split_suffix_);
  files.Add("@no-text" + split_suffix_);  // No label's file has an unescaped @.
  for (size_t file = 0; file < files.size(); ++file) command_.ClaimOutput(files.path(file));
  RefuseEarlierSplit();
  return &files;
}

void PredictionOutputs::RefuseEarlierSplit() const {
  for (size_t file = 0; by_label_ && !overwrite_ && file < by_label_->size(); ++file) {
    if (!std::filesystem::exists(by_label_->path(file))) continue;
    throw UsageError(
        by_label_->path(file) +
        " exists; give each input its own folder, or replace the whole split with --overwrite");
  }
}

void PredictionOutputs::Commit() {
  RefuseEarlierSplit();  // Another job may have finished meanwhile.
  io::CommitTogether(kept_, by_label_, rejects_);
  for (size_t file = 0; by_label_ && overwrite_ && file < by_label_->size(); ++file) {
    if (!by_label_->is_written(file)) std::filesystem::remove(by_label_->path(file));
  }
}

}  // namespace latent::cli
