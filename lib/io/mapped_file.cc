#include "lib/io/mapped_file.h"

#include <sys/mman.h>

namespace latent::io {

MappedFile::MappedFile(Input& input) : name_(input.name()) {
  if (const Descriptor* file = input.plain_file()) {
    const size_t size = *input.stored_size();
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file->fd(), 0);
    mapped_ = address != MAP_FAILED;  // Some file systems cannot map.
    if (mapped_) {
      owner_.reset(address, [size](void* start) { munmap(start, size); });
      bytes_ = {static_cast<const char*>(address), size};
      return;
    }
  }
  auto contents = std::make_shared<std::string>(input.ReadAll());
  bytes_ = *contents;
  owner_ = contents;
}

void MappedFile::Populate() const {
  // Kernels before Linux 5.14 refuse the first; starting to read ahead is the next best thing.
  if (mapped_ && madvise(owner_.get(), bytes_.size(), MADV_POPULATE_READ) != 0) {
    madvise(owner_.get(), bytes_.size(), MADV_WILLNEED);
  }
}

}  // namespace latent::io
