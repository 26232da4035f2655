// The one reader: a file, standard input, a pipe or a FIFO, unpacked if it is compressed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lib/io/context.h"
#include "lib/io/descriptor.h"
#include "lib/io/source.h"

namespace latent::io {

// The path that stands for standard input or standard output.
inline constexpr const char* kStandardStream = "-";

// What messages call the input at this path.
inline std::string DisplayName(const std::string& path) {
  return path == kStandardStream ? "stdin" : path;
}

// Every failure is an IoError that names the file, or a ChangedFile.
class Input {
 public:
  // Waits for the first byte, to see whether it is compressed.
  Input(const std::string& path, Context& context);

  Context& context() const { return *context_; }

  // The DisplayName of the path.
  const std::string& name() const;

  // From here on, reads UTF-8 with LF or CRLF line ends; see encoding.h.
  void DecodeAsText(const std::string& encoding = "");

  bool had_byte_order_mark() const { return had_mark_; }

  // Waits for at least one byte, but not for a full buffer. Returns 0 at the end.
  size_t ReadSome(std::span<char> buffer) { return source_->Read(buffer); }

  // Returns less than a full buffer only at the end.
  size_t ReadFull(std::span<char> buffer);

  // All that is left. More than `limit` bytes is an error.
  std::string ReadAll(size_t limit = SIZE_MAX);

  // False if reading would wait for another process.
  bool Ready() { return source_->Ready(); }

  // Looks ahead without consuming, and waits only while the answer is open.
  bool StartsWith(std::string_view prefix) { return source_->StartsWith(prefix); }

  // The next `count` bytes, or fewer at the end, unconsumed. The view lives until the next call.
  std::string_view Peek(size_t count);

  // The length of the contents, if they lie unchanged in a regular file, so that Seek works. A
  // byte-order mark that DecodeAsText dropped is no part of them.
  std::optional<uint64_t> seekable_size() const;
  void Seek(uint64_t offset);

  // Passes over `count` bytes, by seeking if it can. Returns fewer only at the end.
  uint64_t Discard(uint64_t count);

  // Bytes taken from the file so far, before unpacking, and their total if it has one.
  uint64_t stored_bytes_read() const;
  std::optional<uint64_t> stored_size() const;

  // The open file, if it is a regular one whose stored bytes are its contents; otherwise null.
  const Descriptor* plain_file() const;

 private:
  class File;

  uint64_t StoredPosition() const;

  Context* context_;
  File* file_;                     // The bottom of the stack that `source_` owns,
  BufferedSource* buffered_file_;  // and the layer above it.
  std::unique_ptr<BufferedSource> source_;
  bool compressed_ = false;
  bool had_mark_ = false;
  uint64_t mark_bytes_ = 0;
};

}  // namespace latent::io
