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
  // The arguments outlive this object, which does nothing if the path is empty.
  CheckpointFile(const std::string& path, double seconds_between, const TrainingJob& job,
                 io::Context& context)
      : path_(path), seconds_between_(seconds_between), job_(job), context_(context) {}

  void Resume(formats::LdaCheckpoint::Sizes sizes, std::span<const float> initial_counts,
              const Restore& restore) override;
  bool IsDue() const override;
  void Write(const formats::LdaCheckpoint& state) override;

 private:
  using Clock = std::chrono::steady_clock;

  const std::string& path_;
  double seconds_between_;
  const TrainingJob& job_;
  io::Context& context_;
  std::string run_;
  Clock::time_point last_written_ = Clock::now();
};

}  // namespace latent::lda
