// fastText's training flags, and the job that they describe, for the tools that share them.
#pragma once

#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/quantize/quantize.h"
#include "lib/fasttext/train/autotune.h"
#include "lib/fasttext/train/train_options.h"

namespace latent::cli {

// --label-prefix, --field, --label-field and --on-error.
void DeclareExampleFlags(Command& command, fasttext::ExampleFormat& format);

// The metrics whose names are whole without a number or a label.
std::vector<std::string> MetricSuggestions();

// fastText reads -lr and -t as floats, although their defaults are doubles. So -lr 0.1 trains
// another model than the default does, and ours must too.
Flag& DeclareFloat(Command& command, const std::string& name, double& value,
                   const std::string& help);

class TrainingCommand {
 public:
  // Declares all the flags but the one that chooses the kind of model.
  explicit TrainingCommand(Command& command);

  fasttext::TrainOptions& options() { return options_; }
  fasttext::AutotuneOptions& tuning() { return tuning_; }
  const std::string& prefix() const { return prefix_; }

  // ft-compat does not call this, since fastText ignores such flags.
  void RefuseIdleFlags() const;

  // Writes PREFIX.bin, or PREFIX.ftz under -autotune-modelsize. Word vectors, or any model if
  // `always_vec`, also get PREFIX.vec.
  void Run(bool always_vec);

 private:
  void DeclareModelFlags();
  void DeclareAugmentationFlags();
  void DeclareAutotuneFlags();
  void ApplyWordVectorDefaults();
  void Check() const;

  Command& command_;
  fasttext::TrainOptions options_;
  fasttext::AutotuneOptions tuning_;
  std::string prefix_;
  bool save_output_ = false;
};

// The flags of fasttext quantize, beside those of retraining.
class QuantizingCommand {
 public:
  explicit QuantizingCommand(Command& command);

  // `retraining` gives the text, the epochs, the rate and the threads.
  void Run(const std::string& model_path, fasttext::TrainOptions retraining, io::Output& output);

  int32_t slice_width() const { return options_.slice_width; }

 private:
  Command& command_;
  fasttext::QuantizeOptions options_;
  bool retrain_ = false;
};

}  // namespace latent::cli
