// The command line that lda-train and lda-train-mpi share.
#pragma once

#include <optional>
#include <string>

#include "formats/lda/topic_model.h"
#include "lib/cli/command.h"
#include "lib/cli/lda/model_flags.h"
#include "lib/io/output.h"
#include "lib/lda/files/train.h"

namespace latent::cli {

class TopicTraining {
 public:
  // Declares the flags.
  explicit TopicTraining(Command& command);

  // For use inside Command::Run. Prepare checks the flags, and on the first rank opens the output.
  void Prepare(const parallel::Ranks& ranks);
  void Train(parallel::Ranks& ranks);

 private:
  void CheckFlags(const parallel::Ranks& ranks) const;
  void OpenOutputs();
  const formats::TopicModel* base() const {
    return earlier_ && init_.empty() ? &*earlier_ : nullptr;
  }

  Command& command_;
  lda::TrainFiles files_;
  lda::TrainOptions options_;
  std::optional<ModelFlags> model_flags_;
  std::string update_;
  std::string init_;
  std::string model_path_;
  std::optional<formats::TopicModel> earlier_;  // From either of those.
  std::optional<data::FileIdentity> replaced_;  // That file, if the model takes its place.
  std::optional<io::Output> output_;
};

}  // namespace latent::cli
