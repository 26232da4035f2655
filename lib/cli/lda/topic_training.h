// The command line that lda-train and lda-train-mpi share.
#pragma once

#include <optional>
#include <string>

#include "formats/lda/topic_model.h"
#include "lib/cli/command.h"
#include "lib/io/output.h"
#include "lib/lda/files/train.h"

namespace latent::cli {

class TopicTraining {
 public:
  // Declares the flags. `threads` is set by -j.
  TopicTraining(Command& command, int& threads);

  // For use inside Command::Run. Prepare checks the flags, and on the first rank opens the output.
  void Prepare(const parallel::Ranks& ranks);
  void Train(parallel::Ranks& ranks, int threads);

 private:
  void DeclareVariational();
  void DeclareGibbs();
  void DeclarePriors();
  void CheckFlags(const parallel::Ranks& ranks);
  void SetTopics();
  void SetAlpha(const std::string& text);

  Command& command_;
  lda::CorpusFiles files_;
  lda::CorpusOptions text_options_;
  lda::TrainOptions options_;
  std::optional<std::string> alpha_;
  std::string base_path_;
  std::string model_path_;
  std::optional<formats::TopicModel> base_;
  std::optional<io::Output> output_;
};

}  // namespace latent::cli
