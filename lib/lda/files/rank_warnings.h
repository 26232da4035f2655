// Only the first rank of a job is heard. This brings it the warnings that only others have.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "lib/data/observer.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

class RankWarnings final : public data::Observer {
 public:
  RankWarnings(data::Observer& observer, parallel::Ranks& ranks)
      : observer_(observer), ranks_(ranks) {}

  void Advance(const data::Progress& progress) override { observer_.Advance(progress); }
  void Note(std::string_view message) override { observer_.Note(message); }
  void Warn(std::string_view message) override;

  // Every rank calls this. The first then gives each warning that it has not given yet.
  void Collect();

 private:
  data::Observer& observer_;
  parallel::Ranks& ranks_;
  std::mutex mutex_;      // Guards the next.
  std::string messages_;  // Each ends in a NUL.
};

}  // namespace latent::lda
