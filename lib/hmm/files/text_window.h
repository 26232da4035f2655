// The part of a text input that a scanner is working on. It is small however long the lines are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/shard.h"
#include "lib/io/input.h"

namespace latent::hmm {

class TextWindow {
 public:
  static constexpr size_t kSize = 64 << 10;

  // `input` is already decoded as text, and outlives the window.
  explicit TextWindow(io::Input& input) : input_(&input), buffer_(kSize + 1) {}
  // For text that is all in memory, and ends in LF.
  explicit TextWindow(std::string_view text) : text_(text), has_ended_(true) {}

  // What has been read but not scanned. The scanner takes from its front.
  std::string_view& text() { return text_; }
  uint64_t position() const { return read_ - std::min<uint64_t>(read_, text_.size()); }

  // False if Extend would wait for another process.
  bool Ready() { return has_ended_ || input_->Ready(); }

  // Whether the unscanned text is too long for a name.
  bool IsOverlong() const;

  // Reads more after the unscanned text. Returns false if nothing is left, or the window is full.
  // The last line gets the line end that it may lack.
  bool Extend();

  // The whole lines of the unscanned text, or all of it if a line fills the window.
  std::string_view Lines() const;

  // The rest of the line with its LF, or as much of it as fits. It is empty at the end of the text,
  // and nothing if it has not arrived and the caller may not wait.
  std::optional<std::string_view> PeekLine(bool may_wait = true);
  void SkipLine();

  // Calls `check` with the Lines of the next kSize bytes, as soon as those have been read.
  void CheckHead(std::function<void(std::string_view)> check);

  // From now on, the text is what lies in this part and has not been scanned.
  void KeepOnly(data::Interval part);

 private:
  io::Input* input_ = nullptr;
  std::vector<char> buffer_;
  std::string_view text_;
  uint64_t read_ = 0;
  uint64_t end_ = UINT64_MAX;
  bool is_inside_line_ = false;
  bool has_ended_ = false;
  std::string head_;
  std::function<void(std::string_view)> check_head_;
};

}  // namespace latent::hmm
