#include "lib/io/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

namespace latent::io {
namespace {

enum class Direction { kCompress, kDecompress };

constexpr int kGzipLevel = 4;  // Twice as fast as gzip's usual 6, for a few percent in size.

// zlib, ISA-L and libbz2 share their stream fields, whose lengths have 32 bits. `call` is told
// whether it sees the end of `in`.
template <class Stream, class Call>
int Advance(Stream& stream, std::string_view& in, std::span<char>& out, const Call& call) {
  constexpr size_t kMaxAtOnce = 1 << 30;
  const size_t in_size = std::min(in.size(), kMaxAtOnce);
  const size_t out_size = std::min(out.size(), kMaxAtOnce);
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = in_size;
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out_size;
  const int status = call(in_size == in.size());
  if (status < 0) return status;  // After an error, ISA-L's lengths can be out of range.
  in.remove_prefix(in_size - stream.avail_in);
  out = out.subspan(out_size - stream.avail_out);
  return status;
}

class GzipCompressor final : public Codec {
 public:
  GzipCompressor() {
    constexpr int kGzipWindow = MAX_WBITS + 16;
    constexpr int kMemoryLevel = 8;
    if (deflateInit2(&stream_, kGzipLevel, Z_DEFLATED, kGzipWindow, kMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipCompressor() override { deflateEnd(&stream_); }

  bool Step(std::string_view& in, std::span<char>& out, bool last) override {
    const int status = Advance(stream_, in, out, [&](bool all) {
      return deflate(&stream_, last && all ? Z_FINISH : Z_NO_FLUSH);
    });
    if (status == Z_STREAM_ERROR) throw CodecError(zError(status));
    return status == Z_STREAM_END;
  }

 private:
  z_stream stream_{};
};

// ISA-L is three times as fast as zlib. Left to itself, it would misread a header that arrives in
// parts.
class GzipDecompressor final : public Codec {
 public:
  GzipDecompressor() {
    isal_inflate_init(&stream_);
    isal_gzip_header_init(&header_);
    stream_.crc_flag = ISAL_GZIP_NO_HDR_VER;
  }

  bool Step(std::string_view& in, std::span<char>& out, bool /*last*/) override {
    constexpr size_t kFlagsAt = 3;
    constexpr uint8_t kReservedFlags = 0xE0;  // ISA-L ignores them.
    const size_t flags = kFlagsAt - std::min(seen_, kFlagsAt);
    if (seen_ <= kFlagsAt && flags < in.size() && (in[flags] & kReservedFlags) != 0)
      throw CodecError("invalid header");
    seen_ += in.size();
    const int status = Advance(stream_, in, out, [&](bool /*all*/) {
      if (!has_header_) {
        const int outcome = isal_read_gzip_header(&stream_, &header_);
        if (outcome != ISAL_DECOMP_OK) return outcome;
        has_header_ = true;
      }
      return isal_inflate(&stream_);
    });
    if (status == ISAL_INCORRECT_CHECKSUM) throw CodecError("integrity check failed");
    if (status < 0) throw CodecError(has_header_ ? "invalid code" : "invalid header");
    return stream_.block_state == ISAL_BLOCK_FINISH;
  }

 private:
  inflate_state stream_{};
  isal_gzip_header header_{};
  size_t seen_ = 0;  // Until the flags, a step takes all that it is given.
  bool has_header_ = false;
};

class Bzip2 final : public Codec {
 public:
  explicit Bzip2(Direction direction) : compress_(direction == Direction::kCompress) {
    constexpr int kLevel = 9;
    const int status = compress_ ? BZ2_bzCompressInit(&stream_, kLevel, 0, 0)
                                 : BZ2_bzDecompressInit(&stream_, 0, 0);
    if (status != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { compress_ ? BZ2_bzCompressEnd(&stream_) : BZ2_bzDecompressEnd(&stream_); }

  bool Step(std::string_view& in, std::span<char>& out, bool last) override {
    const int status = Advance(stream_, in, out, [&](bool all) {
      return compress_ ? BZ2_bzCompress(&stream_, last && all ? BZ_FINISH : BZ_RUN)
                       : BZ2_bzDecompress(&stream_);
    });
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status < 0) throw CodecError("integrity check failed");
    return status == BZ_STREAM_END;
  }

 private:
  bool compress_;
  bz_stream stream_{};
};

// Runs one call of either zstd direction. It returns 0 when nothing of the frame is pending.
template <class Call>
size_t AdvanceZstd(std::string_view& in, std::span<char>& out, const Call& call) {
  ZSTD_inBuffer input{in.data(), in.size(), 0};
  ZSTD_outBuffer output{out.data(), out.size(), 0};
  const size_t pending = call(&output, &input);
  if (ZSTD_getErrorCode(pending) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_isError(pending) != 0) throw CodecError(ZSTD_getErrorName(pending));
  in.remove_prefix(input.pos);
  out = out.subspan(output.pos);
  return pending;
}

class ZstdCompressor final : public Codec {
 public:
  ZstdCompressor() {
    if (context_ == nullptr) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_, ZSTD_c_checksumFlag, 1);
  }
  ~ZstdCompressor() override { ZSTD_freeCCtx(context_); }

  bool Step(std::string_view& in, std::span<char>& out, bool last) override {
    const size_t pending = AdvanceZstd(in, out, [&](auto* output, auto* input) {
      return ZSTD_compressStream2(context_, output, input, last ? ZSTD_e_end : ZSTD_e_continue);
    });
    return last && pending == 0;
  }

 private:
  ZSTD_CCtx* context_ = ZSTD_createCCtx();
};

class ZstdDecompressor final : public Codec {
 public:
  ZstdDecompressor() {
    if (context_ == nullptr) throw std::bad_alloc();
    // Corpus dumps are often made with --long=31, which the library refuses by default.
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecompressor() override { ZSTD_freeDCtx(context_); }

  bool Step(std::string_view& in, std::span<char>& out, bool /*last*/) override {
    return 0 == AdvanceZstd(in, out, [&](auto* output, auto* input) {
             return ZSTD_decompressStream(context_, output, input);
           });
  }

  size_t window_bytes() const override { return ZSTD_sizeof_DCtx(context_); }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

// libdeflate cannot stream, but is more than twice as fast as zlib.
std::string GzipAtOnce(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(kGzipLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

}  // namespace

std::unique_ptr<Codec> MakeCompressor(Compression compression) {
  if (compression == Compression::kGzip) return std::make_unique<GzipCompressor>();
  if (compression == Compression::kZstd) return std::make_unique<ZstdCompressor>();
  return std::make_unique<Bzip2>(Direction::kCompress);
}

std::unique_ptr<Codec> MakeDecompressor(Compression compression) {
  if (compression == Compression::kGzip) return std::make_unique<GzipDecompressor>();
  if (compression == Compression::kZstd) return std::make_unique<ZstdDecompressor>();
  return std::make_unique<Bzip2>(Direction::kDecompress);
}

std::string Compress(Compression compression, std::string_view bytes) {
  if (compression == Compression::kGzip) return GzipAtOnce(bytes);
  const std::unique_ptr<Codec> compressor = MakeCompressor(compression);
  std::string packed;
  for (bool complete = false; !complete;) {
    const size_t used = packed.size();
    packed.resize(used + bytes.size() / 2 + 4096);
    std::span<char> room = std::span(packed).subspan(used);
    complete = compressor->Step(bytes, room, true);
    packed.resize(packed.size() - room.size());
  }
  return packed;
}

std::optional<Compression> CompressionForName(std::string_view path) {
  if (path.ends_with(".gz")) return Compression::kGzip;
  if (path.ends_with(".bz2")) return Compression::kBzip2;
  if (path.ends_with(".zst")) return Compression::kZstd;
  return std::nullopt;
}

}  // namespace latent::io
