// fastText's training flags, and the job that they describe, for the tools that share them.
#pragma once

#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/quantize/quantize.h"
#include "lib/fasttext/train/autotune.h"
#include "lib/fasttext/train/train_options.h"

namespace latent::cli {

// --label-prefix, --label-field and the flags of records.
void DeclareExampleFlags(Command& command, fasttext::ExampleInputs& inputs);

// For ft-compat: the text is taken as fastText takes it, unless the user has said how.
void ReadAsFastText(data::RecordInputs& inputs);

// The metrics whose names are whole without a number or a label.
std::vector<std::string> MetricSuggestions();

// -epoch and -lr, which are otherwise chosen from the corpus.
void DeclareScheduleFlags(Command& command, fasttext::TrainOptions& options);

class TrainingCommand {
 public:
  // Declares all the flags but the one that chooses the kind of model.
  explicit TrainingCommand(Command& command);

  fasttext::TrainOptions& options() { return options_; }
  fasttext::AutotuneOptions& tuning() { return tuning_; }
  const std::string& prefix() const { return prefix_; }

  // For ft-train alone: refuses the flags that fastText would ignore, and takes an ending such as
  // .bin in -output for the file's own.
  void ResolveOwnFlags();

  // Writes PREFIX.bin, or PREFIX.ftz under -autotune-modelsize. Word vectors, or any model if
  // `always_vec`, also get PREFIX.vec.
  void Run(bool always_vec);

 private:
  void DeclareModelFlags();
  void DeclareAugmentationFlags();
  void DeclareAutotuneFlags();
  void ApplyWordVectorDefaults();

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

  // `retraining` has its own number of threads.
  void Run(const fasttext::Model& model, const fasttext::TrainOptions& retraining, int threads,
           io::Output& output);

  int32_t slice_width() const { return options_.dsub; }

 private:
  Command& command_;
  fasttext::QuantizeOptions options_;
  bool retrain_ = false;
};

}  // namespace latent::cli
