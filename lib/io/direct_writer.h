// Writes a large file past the page cache, which would take as much memory again, and one thread's
// time to fill it.
#pragma once

#include <memory>
#include <string_view>

#include "lib/io/descriptor.h"
#include "lib/simd/aligned_array.h"

namespace latent::io {

class DirectWriter {
 public:
  // Null if the file system cannot do it. The file is empty, and outlives the writer.
  static std::unique_ptr<DirectWriter> For(Descriptor& file);

  explicit DirectWriter(Descriptor& file) : file_(file) {}

  void Write(std::string_view bytes);
  void Finish();

 private:
  Descriptor& file_;
  simd::AlignedArray<char> buffer_{16 << 20};  // One so large starts on a page.
  size_t used_ = 0;
};

}  // namespace latent::io
