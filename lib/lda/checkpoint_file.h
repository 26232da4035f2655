// The file that --checkpoint names, for either algorithm. With several ranks the first writes it,
// and all read it.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "formats/lda_checkpoint.h"
#include "lib/data/corpus.h"
#include "lib/lda/options.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// Does nothing unless the options name a file.
class CheckpointFile {
 public:
  // `start` holds any counts that training began with. A run resumes only from one that had the
  // same, and the same options and corpus.
  CheckpointFile(const TrainOptions& options, const data::Corpus& corpus,
                 std::span<const float> start, parallel::Ranks& ranks);

  // If the file exists, calls `restore` with its contents, which must have these sizes.
  void Resume(const formats::LdaCheckpoint::Sizes& sizes,
              const std::function<void(const formats::LdaCheckpoint&)>& restore) const;

  // The same on every rank.
  bool IsDue() const;
  void Write(formats::LdaCheckpoint checkpoint);

 private:
  using Clock = std::chrono::steady_clock;

  const TrainOptions& options_;
  parallel::Ranks& ranks_;
  std::string run_;
  Clock::time_point last_written_ = Clock::now();
};

}  // namespace latent::lda
