// The flags that say what kind of topics to train: the algorithm, the priors and the seed words.
#pragma once

#include <string>

#include "lib/cli/command.h"
#include "lib/io/input.h"
#include "lib/lda/options.h"

namespace latent::cli {

class ModelFlags {
 public:
  // Declares the flags.
  ModelFlags(Command& command, lda::TrainOptions& options);
  ModelFlags(const ModelFlags&) = delete;
  ModelFlags& operator=(const ModelFlags&) = delete;

  // For use inside Command::Run.
  void ReadFiles();
  bool reads_standard_input() const { return seed_words_ == io::kStandardStream; }

 private:
  Command& command_;
  lda::TrainOptions& options_;
  std::string seed_words_;
};

}  // namespace latent::cli
