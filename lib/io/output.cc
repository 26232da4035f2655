#include "lib/io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "lib/io/input.h"

namespace latent::io {
namespace {

constexpr size_t kBufferSize = 256 << 10;

// The descriptor that a name such as /dev/stdout stands for.
std::optional<int> DescriptorNamed(std::string_view path) {
  if (path == kStandardStream || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int fd = -1;
    const char* end = std::from_chars(path.begin() + folder.size(), path.end(), fd).ptr;
    if (end == path.end()) return fd;
  }
  return std::nullopt;
}

// Opening it again by name would lose its position, and fails for a socket. Our own descriptors,
// which are those that close on exec, are never meant.
int DuplicateInherited(int fd) {
  return fcntl(fcntl(fd, F_GETFD) == 0 ? fd : -1, F_DUPFD_CLOEXEC, 0);
}

bool IsDeviceOrFifo(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

bool IsReplacedWhole(const std::string& path) {
  return !DescriptorNamed(path) && !IsDeviceOrFifo(path);
}

Output::Output(const std::string& path, Context& context)
    : guard_(&context.guard), compression_(CompressionForName(path)) {
  if (const std::optional<int> fd = DescriptorNamed(path)) {
    const std::string name = path == kStandardStream ? "stdout" : path;
    stream_ = Descriptor(DuplicateInherited(*fd), name, "write");
  } else if (IsDeviceOrFifo(path)) {
    stream_ = Descriptor(open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC), path, "write");
  } else {
    file_ = std::make_unique<PendingFile>(path, PendingFile::Draft());
  }
}

Output::Output(const std::string& path, Context& context, std::optional<Compression> compression,
               PendingFile::Draft draft)
    : guard_(&context.guard),
      file_(std::make_unique<PendingFile>(path, draft)),
      compression_(compression) {}

// Bytes leave in whole multiples of the buffer. Linux caches such aligned writes in large folios,
// in less than half the time.
void Output::Write(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, kBufferSize - buffer_.size());
  buffer_ += head;
  if (buffer_.size() < kBufferSize) return;
  Emit(buffer_, false);
  bytes.remove_prefix(head.size());
  const size_t whole = bytes.size() / kBufferSize * kBufferSize;
  Emit(bytes.substr(0, whole), false);
  buffer_ = bytes.substr(whole);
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

void Output::Commit() { CommitTogether(*this); }

void Output::Finish(std::vector<PendingFile*>& drafts) {
  // Packed batches are whole streams, but an empty file would be none.
  if (compressor_ != nullptr || !buffer_.empty() || stored_bytes_ == 0) Emit(buffer_, true);
  compressor_.reset();
  if (direct_) direct_->Finish();
  guard_->Check();
  if (!file_) return stream_.Close();
  file_->Seal();
  drafts.push_back(file_.get());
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
  guard_->Check();
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kStretch);
    direct_ ? direct_->Write(piece) : descriptor().Write(piece);
    bytes.remove_prefix(piece.size());
    stored_bytes_ += piece.size();
    unsynced_bytes_ += piece.size();
    if (file_ && unsynced_bytes_ >= kStretch) {
      sync_file_range(descriptor().fd(), 0, 0, SYNC_FILE_RANGE_WRITE);
      unsynced_bytes_ = 0;
    }
  }
}

}  // namespace latent::io
