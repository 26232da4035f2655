#include "lib/io/mapped_file.h"

#include <sys/mman.h>

#include <algorithm>
#include <span>

#include "lib/io/change_guard.h"

namespace latent::io {
namespace {

// Points to the start of the mapping, and owns it.
std::shared_ptr<void> Guard(const Descriptor& file, std::span<char> mapping) {
  struct Guarded {
    std::shared_ptr<void> pages;
    std::unique_ptr<ChangeGuard> guard;
  };
  const auto owner = std::make_shared<Guarded>();
  owner->pages.reset(mapping.data(), [mapping](void* start) { munmap(start, mapping.size()); });
  owner->guard = std::make_unique<ChangeGuard>(file, mapping);
  return {owner, mapping.data()};
}

}  // namespace

MappedFile::MappedFile(Input& input) : name_(input.name()) {
  if (const Descriptor* file = input.plain_file()) {
    const size_t size = *input.stored_size();
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file->fd(), 0);
    if (address != MAP_FAILED) {  // Some file systems cannot map.
      // A hint: what is not cached yet is read into huge pages, where the file system has them.
      madvise(address, size, MADV_HUGEPAGE);
      populated_bytes_ = std::make_shared<std::atomic<size_t>>(0);
      owner_ = Guard(*file, {static_cast<char*>(address), size});
      bytes_ = {static_cast<const char*>(address), size};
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
