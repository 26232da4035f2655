// Where ft-predict's records go: one output or a file for each label, and perhaps the rejects.
#pragma once

#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/fasttext/files/predict_stream.h"
#include "lib/fasttext/label_names.h"
#include "lib/io/output.h"
#include "lib/io/output_set.h"

namespace latent::cli {

class PredictionOutputs {
 public:
  // Declares --rejects, --split-by-label, --split-suffix, --overwrite and -o.
  explicit PredictionOutputs(Command& command);

  // For use inside Command::Run. The result points into this object.
  fasttext::Destinations Open(const fasttext::LabelNames& names);
  // The format that the name of any output promises.
  std::optional<data::FileFormat> NamedFormat() const;
  void Commit();

 private:
  io::OutputSet* Settle(const fasttext::LabelNames& names, data::FileFormat format);
  void RefuseEarlierSplit() const;

  Command& command_;
  std::string kept_path_;
  std::string rejects_path_;
  std::string split_folder_;
  std::string split_suffix_;
  bool overwrite_ = false;
  std::optional<io::Output> kept_;
  std::optional<io::OutputSet> by_label_;
  std::optional<io::Output> rejects_;
};

}  // namespace latent::cli
