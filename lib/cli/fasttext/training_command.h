// fastText's training flags, and the job that they describe, for the tools that share them.
#pragma once

#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/files/examples.h"
#include "lib/fasttext/quantize/quantize.h"

namespace latent::cli {

// --label-prefix, --label-field and the flags of records.
void DeclareExampleFlags(Command& command, fasttext::ExampleInputs& inputs,
                         std::string& label_prefix);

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
  fasttext::ExampleInputs& input() { return files_.input; }
  const std::string& prefix() const { return prefix_; }

  // For ft-train alone: takes an ending such as .bin in -output for the file's own.
  void DropOutputSuffix();

  // Writes PREFIX.bin, or PREFIX.ftz under -autotune-modelsize. Word vectors, or any model if
  // `always_vec`, also get PREFIX.vec.
  void Run(bool always_vec);

 private:
  void DeclareModelFlags();
  void DeclareAugmentationFlags();
  void DeclareAutotuneFlags();

  Command& command_;
  fasttext::TrainingFiles files_;
  fasttext::TrainOptions options_;
  fasttext::AutotuneOptions tuning_;
  std::string prefix_;
  bool save_output_ = false;
};

// The flags of fasttext quantize, beside those of retraining.
class QuantizingCommand {
 public:
  explicit QuantizingCommand(Command& command);

  fasttext::Model Run(const fasttext::Model& model, const fasttext::ExampleInputs& input,
                      const fasttext::TrainOptions& retraining);

  int32_t dsub() const { return options_.dsub; }

 private:
  Command& command_;
  fasttext::QuantizeOptions options_;
  bool retrain_ = false;
};

}  // namespace latent::cli
