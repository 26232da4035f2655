// The file that --checkpoint names, for either algorithm. With several ranks the first writes it,
// and all read it.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>

#include "formats/lda/lda_checkpoint.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Does nothing unless the options name a file. A rank gives and gets only its own `assignments`;
// the rest of a checkpoint is the same on all.
class CheckpointFile {
 public:
  // `start` holds any counts that training began with. A run resumes only from one that had the
  // same, and the same options and corpus. The job outlives this.
  CheckpointFile(const TrainingJob& job, std::span<const float> start);

  // If the file exists, calls `restore` with its contents, which must have these sizes.
  void Resume(formats::LdaCheckpoint::Sizes sizes,
              const std::function<void(const formats::LdaCheckpoint&)>& restore) const;

  // The same on every rank.
  bool IsDue() const;
  void Write(formats::LdaCheckpoint checkpoint);

 private:
  using Clock = std::chrono::steady_clock;

  const TrainingJob& job_;
  const std::string& path_;
  std::string run_;
  Clock::time_point last_written_ = Clock::now();
};

}  // namespace latent::lda
