// Where either algorithm saves its state, and finds it again.
#pragma once

#include <functional>
#include <span>

#include "formats/lda/lda_checkpoint.h"

namespace latent::lda {

// This base keeps nothing. All ranks make the same calls. A rank gives and gets only its own
// `assignments` and order; the rest of a checkpoint is the same on every rank.
class CheckpointStore {
 public:
  using Restore = std::function<void(const formats::LdaCheckpoint&)>;

  virtual ~CheckpointStore() = default;

  // The first call of a run. Calls `restore` if there is a checkpoint, which must have these sizes
  // and come from a run with the same options, corpus and `initial_counts`.
  virtual void Resume(formats::LdaCheckpoint::Sizes /*sizes*/,
                      std::span<const float> /*initial_counts*/, const Restore& /*restore*/) {}

  // Every rank gets the same answer.
  virtual bool IsDue() const { return false; }
  virtual void Write(const formats::LdaCheckpoint& /*checkpoint*/) {}
};

}  // namespace latent::lda
