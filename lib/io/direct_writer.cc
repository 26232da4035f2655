#include "lib/io/direct_writer.h"

#include <fcntl.h>

#include <utility>

namespace latent::io {

std::unique_ptr<DirectWriter> DirectWriter::For(Descriptor& file) {
  if (fcntl(file.fd(), F_SETFL, O_DIRECT) != 0) return nullptr;
  return std::make_unique<DirectWriter>(file);
}

void DirectWriter::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t copied = bytes.copy(&buffer_[used_], buffer_.size() - used_);
    bytes.remove_prefix(copied);
    used_ += copied;
    if (used_ == buffer_.size()) file_.Write({buffer_.data(), std::exchange(used_, 0)});
  }
}

// Only whole blocks can be written directly.
void DirectWriter::Finish() {
  fcntl(file_.fd(), F_SETFL, 0);
  file_.Write({buffer_.data(), std::exchange(used_, 0)});
}

}  // namespace latent::io
