// 64 bits that tell contents apart. A CRC would not do: data that is followed by its own CRC, as in
// our models and in gzip's stored blocks, always has the same one.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "lib/parallel/thread_pool.h"

namespace latent::data {

// The value depends on how the bytes are divided among the calls.
class Digest {
 public:
  static constexpr size_t kPiece = 1 << 20;

  static uint64_t Of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

  uint64_t value() const { return value_; }

  void Add(std::string_view bytes) { Chain(Of(bytes)); }

  void Add(std::string_view bytes, parallel::ThreadPool& pool) {
    if (bytes.size() <= kPiece) return Add(bytes);
    std::vector<uint64_t> pieces((bytes.size() + kPiece - 1) / kPiece);
    pool.ForRanges(pieces.size(), 8,
                   [&](size_t i) { pieces[i] = Of(bytes.substr(i * kPiece, kPiece)); });
    for (const uint64_t piece : pieces) Chain(piece);
  }

 private:
  void Chain(uint64_t next) {
    const std::array<uint64_t, 2> pair = {value_, next};
    value_ = Of(formats::AsBytes(std::span<const uint64_t>(pair)));
  }

  uint64_t value_ = 0;
};

}  // namespace latent::data
