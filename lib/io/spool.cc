#include "lib/io/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace latent::io {
namespace {

Descriptor CreateUnnamedFile(std::string folder) {
  if (folder.empty()) {
    const char* preferred = std::getenv("TMPDIR");
    folder = preferred != nullptr && *preferred != '\0' ? preferred : "/tmp";
  }
  std::string path = folder + "/latent-XXXXXX";
  const std::string name = "temporary file in " + folder;
  Descriptor file(mkostemp(path.data(), O_CLOEXEC), name, "create");
  unlink(path.c_str());
  return file;
}

}  // namespace

Spool::Spool(size_t memory_limit, std::string folder)
    : memory_limit_(memory_limit), folder_(std::move(folder)) {
  memory_.reserve(memory_limit_);  // Address space only; growing by doubling would overshoot.
}

void Spool::Append(std::string_view bytes) {
  size_ += bytes.size();
  const std::string_view kept = bytes.substr(0, memory_limit_ - memory_.size());
  memory_ += kept;
  if (kept.size() == bytes.size()) return;
  if (!file_) file_ = CreateUnnamedFile(folder_);
  file_->Write(bytes.substr(kept.size()));
}

void Spool::Truncate(uint64_t size) {
  size_ = size;
  memory_.resize(std::min<uint64_t>(size, memory_.size()));
  if (!file_) return;
  const auto in_file = static_cast<off_t>(size - memory_.size());
  if (ftruncate(file_->fd(), in_file) != 0 || lseek(file_->fd(), in_file, SEEK_SET) < 0) {
    throw IoError::FromErrno(file_->name(), "shorten");
  }
}

void Spool::ReadAt(uint64_t offset, std::span<char> buffer) const {
  const size_t copied =
      offset < memory_.size() ? memory_.copy(buffer.data(), buffer.size(), offset) : 0;
  if (copied == buffer.size()) return;
  file_.value().ReadAt(offset + copied - memory_.size(), buffer.subspan(copied));
}

}  // namespace latent::io
