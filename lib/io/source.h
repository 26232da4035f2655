// Streams of bytes that stack: a file, then a decompressor, then a text decoder.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace latent::io {

class Source {
 public:
  virtual ~Source() = default;

  // Waits for at least one byte, but not for a full buffer. Returns 0 at the end.
  virtual size_t Read(std::span<char> buffer) = 0;

  // False if Read would have to wait for another process.
  virtual bool Ready() = 0;
};

// Adds looking ahead. Its views live until the next call that is not const.
class BufferedSource final : public Source {
 public:
  explicit BufferedSource(std::unique_ptr<Source> source) : source_(std::move(source)) {}
  explicit BufferedSource(std::string contents) : buffer_(std::move(contents)), ended_(true) {}

  size_t Read(std::span<char> buffer) override;
  bool Ready() override { return !buffered().empty() || ReadyToFill(); }

  std::string_view buffered() const { return {buffer_.data() + start_, buffer_.size() - start_}; }
  void Skip(size_t count) { start_ += count; }

  // Drops what is buffered, after the source has been moved to another place.
  void Forget();

  // Reads once more into the buffer. Returns false at the end.
  bool Fill();
  // False if Fill would have to wait for another process.
  bool ReadyToFill() { return ended_ || source_->Ready(); }

  // Waits only while the answer is open, so a short first line on a pipe is never held up.
  bool StartsWith(std::string_view prefix);

 private:
  size_t ReadSource(std::span<char> buffer);

  std::unique_ptr<Source> source_;
  std::string buffer_;
  size_t start_ = 0;
  bool ended_ = false;  // Remembered, because a terminal reports the end only once.
};

}  // namespace latent::io
