// A whole file in memory: mapped if it is a plain file, read in if it is a pipe or compressed.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "lib/io/input.h"

namespace latent::io {

// Copies share the bytes, which start on a 16-byte boundary and live as long as any copy.
// Replacing the file by rename, as our tools do, does not disturb a mapping. The guard of the
// input's context notices if it is overwritten.
class MappedFile {
 public:
  // `input` may have been peeked at, but not read.
  explicit MappedFile(Input& input);

  const std::string& name() const { return name_; }
  std::string_view bytes() const { return bytes_; }

  // Maps every page now, far more cheaply than by faulting on each. For long jobs only. Threads
  // that call it at once share the work, and later calls cost nothing.
  void Populate() const;

 private:
  std::string name_;
  std::shared_ptr<void> owner_;
  std::string_view bytes_;
  std::shared_ptr<std::atomic<size_t>> populated_bytes_;  // Null unless mapped.
};

}  // namespace latent::io
