// Arrays that come back in reverse order, and wait in a temporary file once they are many.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/hmm/scores.h"
#include "lib/io/spool.h"

namespace latent::hmm {

// Each Pop is of the type that was pushed.
class SpooledStack {
 public:
  static constexpr size_t kBytesInMemory = 256 << 10;

  explicit SpooledStack(std::string temp_dir) : temp_dir_(std::move(temp_dir)) {}

  bool empty() const { return !spool_; }
  void Clear() { spool_.reset(); }

  // The words of frames, or states, which are stored in as few bits as they need.
  void Push(std::span<const uint32_t> values);
  void Pop(std::vector<uint32_t>& values);

  void Push(const Scores& scores);
  void Pop(Scores& scores);

 private:
  void PushBytes(size_t count);
  size_t PopBytes();

  std::string temp_dir_;
  std::optional<io::Spool> spool_;
  std::string bytes_;  // Of the array on its way in or out.
};

}  // namespace latent::hmm
