// fastText's training flags, and the job that they describe, for the tools that share them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/files/train_files.h"
#include "lib/fasttext/quantize/quantize.h"

namespace latent::cli {

// -epoch and -lr, which are otherwise chosen from the corpus.
void DeclareScheduleFlags(Command& command, fasttext::TrainOptions& options);

// PREFIX.bin, or PREFIX.ftz under -autotune-modelsize, and any text that goes with it.
struct ModelOutputs {
  void Finish(std::vector<io::PendingFile*>& drafts);

  std::optional<io::Output> words;
  std::optional<io::Output> targets;
  std::optional<io::Output> whole;
};

class TrainingCommand {
 public:
  // fastText's commands take one input, ignore flags that do nothing, and always write PREFIX.vec.
  enum class Dialect { kFastText, kOwn };

  // Declares fastText's flags, and those for reading examples.
  TrainingCommand(Command& command, Dialect dialect);

  fasttext::TrainOptions& options() { return options_; }
  fasttext::AutotuneOptions& tuning() { return tuning_; }
  fasttext::TrainingFiles& files() { return files_; }
  const std::string& prefix() const { return prefix_; }

  // These are called in this order, and then the outputs are committed. Without a prefix, there are
  // none.
  void Open();
  fasttext::Model Train();
  void Write(const fasttext::Model& model);
  ModelOutputs& outputs() { return outputs_; }

 private:
  void DeclareModelFlags();
  void DeclareAugmentationFlags();
  void DeclareAutotuneFlags();

  Command& command_;
  Dialect dialect_;
  fasttext::TrainingFiles files_;
  fasttext::TrainOptions options_;
  fasttext::AutotuneOptions tuning_;
  std::string prefix_;
  bool save_output_ = false;
  ModelOutputs outputs_;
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
