// Where a run keeps its state, so that a later one can go on from there.
#pragma once

#include <functional>

#include "formats/fasttext/fasttext_checkpoint.h"

namespace latent::fasttext {

class Checkpoints {
 public:
  using State = formats::FastTextCheckpoint;

  virtual ~Checkpoints() = default;

  // Calls `restore` if a state has been saved. Throws if that is not of the run of `fresh`.
  virtual void Resume(const State& fresh, const std::function<void(const State&)>& restore) = 0;

  virtual bool IsDue() const = 0;
  virtual void Save(const State& state) = 0;
};

}  // namespace latent::fasttext
