#include "lib/io/input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "lib/io/decompress.h"
#include "lib/io/encoding.h"
#include "lib/io/read_ahead.h"

namespace latent::io {
namespace {

// bzip2 has threads of its own.
bool IsWorthReadingAhead(Compression compression, uint64_t file_bytes, const Context& context) {
  return compression != Compression::kBzip2 && file_bytes >= (1 << 20) && context.owns_process &&
         context.threads >= 8 && context.memory.BytesLeft() >= (64 << 20);
}

}  // namespace

class Input::File final : public Source {
 public:
  explicit File(const std::string& path)
      : descriptor(path == kStandardStream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                           : open(path.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC),
                   DisplayName(path)),
        status(descriptor.Status()) {
    if (S_ISDIR(status.st_mode)) throw IoError(descriptor.name(), "is a directory, not a file");
    if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(descriptor.fd(), 0, SEEK_CUR) == 0) {
      size = status.st_size;
    }
    // A roomier pipe lets a fast producer fill whole batches. It is fine if this is refused.
    if (S_ISFIFO(status.st_mode)) fcntl(descriptor.fd(), F_SETPIPE_SZ, 1 << 20);
  }

  size_t Read(std::span<char> buffer) override {
    const size_t count = descriptor.ReadSome(buffer);
    if (size && !IsUnchanged(status, descriptor.Status())) throw ChangedFile(descriptor.name());
    bytes_read += count;
    position += count;
    return count;
  }

  bool Ready() override { return size || descriptor.WaitReadable(0); }

  Descriptor descriptor;
  struct stat status;
  std::optional<uint64_t> size;
  std::atomic<uint64_t> bytes_read = 0;  // Another thread may be reading ahead.
  uint64_t position = 0;
};

Input::Input(const std::string& path, Context& context) : context_(&context) {
  auto file = std::make_unique<File>(path);
  file_ = file.get();
  source_ = std::make_unique<BufferedSource>(std::move(file));
  buffered_file_ = source_.get();

  constexpr int kMaxLayers = 3;  // Downloads are sometimes compressed twice.
  for (int layer = 0; const auto compression = DetectCompression(*source_); ++layer) {
    if (layer == kMaxLayers) throw IoError(name(), "is compressed too many times over");
    std::unique_ptr<Source> unpacked = Decompress(std::move(source_), name(), context);
    if (layer == 0 && IsWorthReadingAhead(*compression, file_->size.value_or(0), context))
      unpacked = ReadAhead(std::move(unpacked));
    source_ = std::make_unique<BufferedSource>(std::move(unpacked));
    compressed_ = true;
  }
}

const std::string& Input::name() const { return file_->descriptor.name(); }

void Input::DecodeAsText(const std::string& encoding) {
  had_mark_ = HasByteOrderMark(*source_);
  source_ = DecodeText(std::move(source_), name(), encoding);
  if (seekable_size()) mark_bytes_ = StoredPosition();
}

size_t Input::ReadFull(std::span<char> buffer) {
  size_t filled = 0;
  while (const size_t count = ReadSome(buffer.subspan(filled))) filled += count;
  return filled;
}

std::string Input::ReadAll(size_t limit) {
  std::string contents;
  contents.reserve(std::min<uint64_t>(seekable_size().value_or(0), limit));
  do {
    contents += source_->buffered();
    source_->Skip(source_->buffered().size());
    if (contents.size() > limit) {
      throw IoError(name(), fmt::format("is larger than the limit of {} MiB", limit >> 20));
    }
  } while (source_->Fill());
  return contents;
}

std::string_view Input::Peek(size_t count) {
  while (source_->buffered().size() < count && source_->Fill()) {
  }
  return source_->buffered().substr(0, count);
}

std::optional<uint64_t> Input::seekable_size() const {
  if (!file_->size || source_.get() != buffered_file_) return std::nullopt;
  return *file_->size - mark_bytes_;
}

void Input::Seek(uint64_t offset) {
  file_->position = mark_bytes_ + offset;
  if (lseek(file_->descriptor.fd(), static_cast<off_t>(file_->position), SEEK_SET) < 0) {
    throw IoError::FromErrno(name(), "seek");
  }
  source_->Forget();
}

uint64_t Input::Discard(uint64_t count) {
  if (const auto size = seekable_size()) {
    const uint64_t offset = std::min(*size, StoredPosition() - mark_bytes_);
    count = std::min(count, *size - offset);
    Seek(offset + count);
    return count;
  }
  uint64_t left = count;
  while (left > 0 && (!source_->buffered().empty() || source_->Fill())) {
    const size_t step = std::min<uint64_t>(left, source_->buffered().size());
    source_->Skip(step);
    left -= step;
  }
  return count - left;
}

uint64_t Input::StoredPosition() const {
  return file_->position - buffered_file_->buffered().size();
}

uint64_t Input::stored_bytes_read() const { return file_->bytes_read; }

std::optional<uint64_t> Input::stored_size() const { return file_->size; }

const Descriptor* Input::plain_file() const {
  return file_->size && !compressed_ ? &file_->descriptor : nullptr;
}

}  // namespace latent::io
