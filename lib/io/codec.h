// gzip, bzip2 and zstd, in both directions, behind one interface.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace latent::io {

enum class Compression { kGzip, kBzip2, kZstd };

// The library refused its input. The message says why.
class CodecError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Transforms one stream.
class Codec {
 public:
  Codec() = default;
  virtual ~Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  // Consumes the front of `in`, fills the front of `out`, and shortens both. `last` tells a
  // compressor that no input follows `in`. Returns true once the stream is complete.
  virtual bool Step(std::string_view& in, std::span<char>& out, bool last) = 0;

  // How much of its output a decompressor will come to hold, if the stream decides that.
  virtual size_t window_bytes() const { return 0; }
};

std::unique_ptr<Codec> MakeCompressor(Compression compression);
std::unique_ptr<Codec> MakeDecompressor(Compression compression);

// One whole stream. Streams may simply be joined, which is how threads share the work.
std::string Compress(Compression compression, std::string_view bytes);

// By the endings .gz, .bz2 and .zst.
std::optional<Compression> CompressionForName(std::string_view path);

}  // namespace latent::io
