// An owned file descriptor whose calls finish their work or throw, naming the file.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/failure.h"

namespace latent::io {

// The message is "name: cause".
class IoError : public std::runtime_error, public formats::Classified {
 public:
  IoError(std::string_view name, std::string_view cause);

  // "name: cannot <action>: <the text for errno>".
  static IoError FromErrno(std::string_view name, std::string_view action);
};

// The reader of an output has gone, as `head` does. It is no failure to report.
class ClosedPipe : public IoError {
 public:
  using IoError::IoError;
};

// A file changed while it was in use. That spoils the whole run, so it is never skipped as an
// IoError may be.
class ChangedFile : public std::runtime_error, public formats::Classified {
 public:
  explicit ChangedFile(const std::string& name)
      : std::runtime_error(name + ": was changed while in use; replace such files with mv, not cp"),
        Classified{formats::Failure::kChangedFile} {}
};

// Whether a file's status shows that nothing has written to it. Only the time of change cannot be
// put back by a writer, but it also moves when the file is replaced or removed, which is harmless.
bool IsUnchanged(const struct stat& before, const struct stat& now);

// Waits for room even in a non-blocking pipe. Returns false, with errno set, if it cannot write.
bool WriteAll(int fd, std::string_view bytes);

class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of a call such as open; if that failed, throws "cannot <action>".
  Descriptor(int fd, std::string name, std::string_view action = "open");
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;

  int fd() const { return fd_; }
  const std::string& name() const { return name_; }
  struct stat Status() const;

  // Whether a read would return within `milliseconds`.
  bool WaitReadable(int milliseconds) const;

  // Waits for at least one byte. Returns 0 at the end of the file.
  size_t ReadSome(std::span<char> buffer);

  // Fills the buffer. Safe to call from several threads.
  void ReadAt(uint64_t offset, std::span<char> buffer) const;

  void Write(std::string_view bytes);

  // Reports the write errors that network file systems hold back until now.
  void Close();

 private:
  int fd_ = -1;
  std::string name_;
};

}  // namespace latent::io
