#include "lib/io/decompress.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lib/io/bzip2/parallel_decoder.h"
#include "lib/io/descriptor.h"
#include "lib/io/memory_limit.h"

namespace latent::io {
namespace {

// Text can open with "BZh9", so the signature of a block or of the stream's end must follow it.
// A file that ends after the digit is a truncated archive.
bool IsBzip2(BufferedSource& source) {
  if (!source.StartsWith("BZh")) return false;
  for (char level = '1'; level <= '9'; ++level) {
    for (const char* signature : {"1AY&SY", "\x17\x72\x45\x38\x50\x90"}) {
      const std::string header = fmt::format("BZh{}{}", level, signature);
      if (source.StartsWith(header)) return true;
      if (source.buffered().size() > 3 && header.starts_with(source.buffered())) return true;
    }
  }
  return false;
}

// pzstd opens its files with a skippable frame, which has 16 magic numbers.
bool IsZstd(BufferedSource& source) {
  for (char first = 0x50; first <= 0x5F; ++first) {
    if (source.StartsWith(std::string{first, 0x2A, 0x4D, 0x18})) return true;
  }
  return source.StartsWith("\x28\xB5\x2F\xFD");
}

const char* NameOf(Compression compression) {
  if (compression == Compression::kGzip) return "gzip";
  return compression == Compression::kBzip2 ? "bzip2" : "zstd";
}

class DecompressingSource final : public Source {
 public:
  DecompressingSource(std::unique_ptr<BufferedSource> source, std::string name, Context& context)
      : source_(std::move(source)),
        name_(std::move(name)),
        context_(context),
        memory_(context.memory, name_) {}

  size_t Read(std::span<char> buffer) override {
    while (codec_ != nullptr || bzip2_ || OpenStream()) {
      if (bzip2_) {
        if (const size_t count = bzip2_->Read(buffer)) return count;
        bzip2_.reset();
        continue;
      }
      std::string_view in = source_->buffered();
      std::span<char> out = buffer;
      if (Step(in, out)) codec_.reset();
      source_->Skip(source_->buffered().size() - in.size());
      if (out.size() < buffer.size()) return buffer.size() - out.size();
      if (codec_ != nullptr && in.empty() && !source_->Fill()) {
        throw IoError(name_, fmt::format("truncated: the {} data ends early", NameOf(kind_)));
      }
    }
    return 0;
  }

  bool Ready() override { return bzip2_ ? bzip2_->Ready() : source_->Ready(); }

 private:
  bool Step(std::string_view& in, std::span<char>& out) {
    try {
      const size_t room = out.size();
      const bool ended = codec_->Step(in, out, false);
      unpacked_ += room - out.size();
      ReserveWindow();
      return ended;
    } catch (const CodecError& error) {
      throw IoError(name_, fmt::format("corrupt {} data: {}", NameOf(kind_), error.what()));
    }
  }

  // A window is only resident as far as it has been filled.
  void ReserveWindow() {
    constexpr uint64_t kAsAnyCodec = 4 << 20;
    const uint64_t window = codec_->window_bytes();
    if (const uint64_t held = std::min(window, unpacked_); held > kAsAnyCodec) {
      memory_.Resize(held - kAsAnyCodec, "its zstd window", window);
    }
  }

  // Under a limit, as many as leave a quarter of the memory to whoever reads the contents.
  // With none, libbz2 decodes the stream, more slowly and in 4 MB.
  int ReserveBzip2Threads() {
    const uint64_t threads =
        std::min<uint64_t>(context_.threads, context_.memory.BytesLeft() / 4 * 3 /
                                                 bzip2::ParallelDecoder::kBytesPerThread);
    const uint64_t bytes = threads * bzip2::ParallelDecoder::kBytesPerThread;
    memory_.Resize(bytes, "bzip2", bytes);
    return static_cast<int>(threads);
  }

  // Returns false at the end of the file.
  bool OpenStream() {
    do {
      const std::string_view next = source_->buffered();
      source_->Skip(std::min(next.find_first_not_of('\0'), next.size()));
    } while (source_->buffered().empty() && source_->Fill());
    if (source_->buffered().empty()) return false;

    const std::optional<Compression> kind = DetectCompression(*source_);
    if (!kind) throw IoError(name_, fmt::format("stray bytes follow the {} data", NameOf(kind_)));
    kind_ = *kind;
    unpacked_ = 0;
    memory_.Release();
    if (const int threads = kind_ == Compression::kBzip2 ? ReserveBzip2Threads() : 0; threads > 0) {
      bzip2_.emplace(*source_, name_, threads);
    } else {
      codec_ = MakeDecompressor(kind_);
    }
    return true;
  }

  std::unique_ptr<BufferedSource> source_;
  std::string name_;
  Context& context_;
  Reservation memory_;
  Compression kind_{};
  uint64_t unpacked_ = 0;  // By `codec_`.
  // One of these decodes the current stream. Between streams there is neither.
  std::unique_ptr<Codec> codec_;
  std::optional<bzip2::ParallelDecoder> bzip2_;
};

}  // namespace

std::optional<Compression> DetectCompression(BufferedSource& source) {
  if (source.StartsWith("\x1F\x8B")) return Compression::kGzip;
  if (IsBzip2(source)) return Compression::kBzip2;
  if (IsZstd(source)) return Compression::kZstd;
  return std::nullopt;
}

std::optional<Compression> DetectCompression(std::string_view head) {
  BufferedSource source{std::string(head)};
  return DetectCompression(source);
}

std::unique_ptr<Source> Decompress(std::unique_ptr<BufferedSource> source, std::string name,
                                   Context& context) {
  return std::make_unique<DecompressingSource>(std::move(source), std::move(name), context);
}

}  // namespace latent::io
