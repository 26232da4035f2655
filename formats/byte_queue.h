// Where a writer finds or leaves bytes whose turn has not come, which may be more than fit in
// memory.
#pragma once

#include <string_view>

#include "formats/bytes.h"

namespace latent::formats {

class ByteQueue {
 public:
  virtual ~ByteQueue() = default;

  virtual void Push(std::string_view bytes) = 0;

  // Removes some of the oldest bytes: none only if it is empty. They live until the next Pop.
  virtual std::string_view Pop() = 0;

  void DrainTo(const ByteSink& sink) {
    for (std::string_view bytes = Pop(); !bytes.empty(); bytes = Pop()) sink(bytes);
  }
};

}  // namespace latent::formats
