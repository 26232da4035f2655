#include "lib/cli/fasttext/prediction_outputs.h"

namespace latent::cli {

PredictionOutputs::PredictionOutputs(Command& command) : command_(command) {
  command.Path("--rejects", "FILE", rejects_path_, "Where the other documents go");
  command.Path("--split-by-label", "DIR", split_folder_, "Write a file for each top label")
      .Excludes("--output");
  command.Text("--split-suffix", "TEXT", split_suffix_, "Ends their names, such as .jsonl.zst")
      .ShowDefault(".txt or .jsonl")
      .Needs("--split-by-label");
  command.Output(kept_path_, "The answers");
}

fasttext::Destinations PredictionOutputs::Open(const fasttext::LabelNames& names, bool is_json) {
  fasttext::Destinations destinations;
  if (split_folder_.empty()) {
    destinations.kept = &kept_.emplace(command_.OpenOutput(kept_path_));
  } else {
    if (split_suffix_.empty()) split_suffix_ = is_json ? ".jsonl" : ".txt";
    io::OutputSet& files = by_label_.emplace(split_folder_, names.FileNames(split_suffix_));
    for (size_t file = 0; file < files.size(); ++file) command_.ClaimOutput(files.path(file));
    destinations.by_label = &files;
  }
  if (!rejects_path_.empty()) {
    destinations.rejects = &rejects_.emplace(command_.OpenOutput(rejects_path_));
  }
  return destinations;
}

void PredictionOutputs::Commit() { io::CommitTogether(kept_, by_label_, rejects_); }

}  // namespace latent::cli
