// The file that --checkpoint names. With several ranks the first writes it, and all read it.
#pragma once

#include <chrono>
#include <span>
#include <string>

#include "lib/lda/checkpoint_store.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

class CheckpointFile final : public CheckpointStore {
 public:
  // The job outlives this object, which does nothing unless the job's options name a file.
  explicit CheckpointFile(const TrainingJob& job) : job_(job), path_(job.options.checkpoint) {}

  void Resume(formats::LdaCheckpoint::Sizes sizes, std::span<const float> initial_counts,
              const Restore& restore) override;
  bool IsDue() const override;
  void Write(const formats::LdaCheckpoint& state) override;

 private:
  using Clock = std::chrono::steady_clock;

  const TrainingJob& job_;
  const std::string& path_;
  std::string run_;
  Clock::time_point last_written_ = Clock::now();
};

}  // namespace latent::lda
