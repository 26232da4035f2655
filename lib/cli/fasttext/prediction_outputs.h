// Where ft-predict's records go: one output or a file for each label, and perhaps the rejects.
#pragma once

#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/data/record_outputs.h"
#include "lib/fasttext/label_names.h"
#include "lib/io/output_folder.h"

namespace latent::cli {

class PredictionOutputs {
 public:
  // Declares --rejects, --split-by-label, --split-suffix, --overwrite and -o.
  explicit PredictionOutputs(Command& command);

  // For use inside Command::Run.
  data::RecordOutputs& Open(const fasttext::LabelNames& names, bool has_fields);
  // The format that the name of any output promises.
  std::optional<data::FileFormat> NamedFormat() const;
  void Commit();

 private:
  void Settle(const fasttext::LabelNames& names, data::FileFormat format);
  void RefuseEarlierSplit() const;

  Command& command_;
  std::string kept_path_;
  std::string rejects_path_;
  std::string split_folder_;
  std::string split_suffix_;
  bool overwrite_ = false;
  std::optional<io::OutputFolder> folder_;
  std::vector<std::string> part_paths_;  // For each label, and then for the records without text.
  data::RecordOutputs outputs_;
};

}  // namespace latent::cli
