#include "lib/io/mapped_file.h"

#include <sys/mman.h>

#include <algorithm>

#ifndef MADV_POPULATE_READ  // The wheels are built with headers older than this advice.
#define MADV_POPULATE_READ 22
#endif

namespace latent::io {

MappedFile::MappedFile(Input& input) : name_(input.name()) {
  // A guest cannot catch SIGBUS, and its guard would read the whole file anyway.
  constexpr size_t kMaxCopiedByGuest = 32 << 20;
  const Descriptor* file = input.plain_file();
  if (file != nullptr &&
      (input.context().owns_process || *input.stored_size() > kMaxCopiedByGuest)) {
    const size_t size = *input.stored_size();
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file->fd(), 0);
    if (address != MAP_FAILED) {  // Some file systems cannot map.
      // A hint: what is not cached yet is read into huge pages, where the file system has them.
      madvise(address, size, MADV_HUGEPAGE);
      populated_bytes_ = std::make_shared<std::atomic<size_t>>(0);
      bytes_ = {static_cast<const char*>(address), size};
      owner_.reset(address, [size](void* start) { munmap(start, size); });
      input.context().guard.Watch(*file, input.context().owns_process);
      return;
    }
  }
  auto contents = std::make_shared<std::string>(input.ReadAll());
  bytes_ = *contents;
  owner_ = contents;
}

void MappedFile::Populate() const {
  constexpr size_t kPiece = 32 << 20;
  while (populated_bytes_ != nullptr && *populated_bytes_ < bytes_.size()) {
    const size_t start = populated_bytes_->fetch_add(kPiece);
    if (start >= bytes_.size()) return;
    char* piece = static_cast<char*>(owner_.get()) + start;
    const size_t size = std::min(kPiece, bytes_.size() - start);
    // Kernels before Linux 5.14 refuse the first; starting to read ahead is the next best thing.
    if (madvise(piece, size, MADV_POPULATE_READ) != 0) madvise(piece, size, MADV_WILLNEED);
  }
}

}  // namespace latent::io
