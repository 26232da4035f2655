#include "lib/io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "lib/io/input.h"

namespace latent::io {
namespace {

constexpr size_t kBufferSize = 256 << 10;

// Whether the path is a device, a FIFO, or a name for a descriptor that the shell has opened.
bool IsStream(const std::string& path) {
  for (const char* prefix : {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"}) {
    if (path.starts_with(prefix)) return true;
  }
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

Output::Output(const std::string& path) : compression_(CompressionForName(path)) {
  if (path == kStandardStream) {
    stream_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "stdout");
  } else if (IsStream(path)) {
    stream_ = Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path, "write");
  } else {
    file_ = std::make_unique<PendingFile>(path);
  }
}

void Output::Write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() < kBufferSize) {
    buffer_ += bytes;
    return;
  }
  Emit(buffer_, false);
  buffer_.clear();
  Emit(bytes, false);
}

void Output::Flush() {
  if (file_) return;
  Emit(buffer_, false);
  buffer_.clear();
}

void Output::Pack(std::string& batch) const {
  if (compression_ && !batch.empty()) batch = Compress(*compression_, batch);
}

void Output::WritePacked(std::string_view batch) { Store(batch); }

void Output::Finish() {
  if (std::exchange(finished_, true)) return;
  Emit(buffer_, true);
  file_ ? file_->Seal() : stream_.Close();
}

void Output::Commit() {
  Finish();
  if (file_) file_->Commit();
}

void Output::Emit(std::string_view bytes, bool last) {
  if (!compression_) return Store(bytes);
  if (compressor_ == nullptr) compressor_ = MakeCompressor(*compression_);
  std::array<char, 64 << 10> packed;
  for (bool complete = false; last ? !complete : !bytes.empty();) {
    std::span<char> room = packed;
    complete = compressor_->Step(bytes, room, last);
    Store({packed.data(), room.data()});
  }
}

// Starts the disk on each stretch as it is written, which leaves little for the final fsync.
void Output::Store(std::string_view bytes) {
  constexpr size_t kStretch = 16 << 20;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kStretch);
    descriptor().Write(piece);
    bytes.remove_prefix(piece.size());
    unsynced_bytes_ += piece.size();
    if (file_ && unsynced_bytes_ >= kStretch) {
      sync_file_range(descriptor().fd(), 0, 0, SYNC_FILE_RANGE_WRITE);
      unsynced_bytes_ = 0;
    }
  }
}

}  // namespace latent::io
