// A spool that is cut into numbered blocks, which can be read in any order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/io/spool.h"

namespace latent::io {

class BlockSpool {
 public:
  // Past the first 64 MiB, the bytes go to a file in `folder`; see Spool.
  explicit BlockSpool(std::string folder, size_t memory_limit = 64 << 20)
      : spool_(memory_limit, std::move(folder)) {}

  uint64_t size() const { return spool_.size(); }
  size_t blocks() const { return starts_.size(); }

  void StartBlock() { starts_.push_back(spool_.size()); }
  // Adds to the last block.
  void Append(std::string_view bytes) { spool_.Append(bytes); }

  // Puts a block's contents in a string or a vector, after its first `kept` values. Threads may
  // read at once.
  template <class Values>
  void Read(size_t block, Values& values, size_t kept = 0) const {
    const uint64_t end = block + 1 < blocks() ? starts_[block + 1] : spool_.size();
    const size_t count = (end - starts_[block]) / sizeof(typename Values::value_type);
    values.resize(kept + count);
    spool_.ReadArrayAt(starts_[block], std::span(values).last(count));
  }
  template <class Values>
  void ReadOnto(size_t block, Values& values) const {
    Read(block, values, values.size());
  }

 private:
  Spool spool_;
  std::vector<uint64_t> starts_;
};

}  // namespace latent::io
