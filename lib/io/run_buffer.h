// Bytes that are written once and read once, in which a run of one byte takes little room.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::io {

// Holds less than 4 GiB.
class RunBuffer {
 public:
  // Empties it, and returns its storage, in which the caller may leave bytes as they are.
  std::string& Restart();
  void AppendCollapsingRuns(std::string_view bytes);

  bool is_read() const { return read_ == bytes_.size() && next_run_ == runs_.size(); }
  // Fills the buffer, unless fewer bytes are left.
  size_t Read(std::span<char> buffer);

 private:
  // The byte before `place` comes so many more times.
  struct Run {
    uint32_t place;
    uint32_t repeats;
  };

  std::string bytes_;
  std::vector<Run> runs_;
  size_t read_ = 0;
  size_t next_run_ = 0;
};

}  // namespace latent::io
