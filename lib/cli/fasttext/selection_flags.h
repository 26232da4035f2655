// The flags by which ft-predict passes documents on, or holds them or their labels back.
#pragma once

#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/files/predict_stream.h"

namespace latent::cli {

class SelectionFlags {
 public:
  // Declares --threshold, --filter, --keep, --thresholds, --keep-all and --min-kept.
  explicit SelectionFlags(Command& command);

  // These are called in this order. The first refuses flags that do not fit together, before a
  // model is loaded, and the last throws a GateFailure.
  void Check(const fasttext::PredictOptions& options);
  void Apply(fasttext::Stage& stage) const;
  void RequireEnoughKept() const;

 private:
  bool IsFilter(bool skips_errors) const;

  Command& command_;
  double threshold_ = 0;
  bool filter_ = false;
  bool keep_all_ = false;
  double min_kept_ = 0;
  std::vector<std::string> keep_;
  std::string thresholds_;
};

}  // namespace latent::cli
