#include "lib/io/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <utility>

#include "lib/io/descriptor.h"

namespace latent::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct WideEncoding {
  std::string_view mark;
  const char* name;
};

// UTF-32LE comes first because its mark begins with that of UTF-16LE.
constexpr std::array<WideEncoding, 4> kWideEncodings = {{{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                         {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                         {"\xFF\xFE", "UTF-16LE"},
                                                         {"\xFE\xFF", "UTF-16BE"}}};

class TranscodingSource final : public Source {
 public:
  TranscodingSource(std::unique_ptr<BufferedSource> source, const std::string& encoding,
                    std::string name)
      : source_(std::move(source)),
        encoding_(encoding),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) == -1) {
      throw IoError::FromErrno(name_, fmt::format("convert {}", encoding));
    }
  }
  ~TranscodingSource() override { iconv_close(converter_); }

  size_t Read(std::span<char> buffer) override {
    while (converted_.empty() && !Convert()) {
      if (source_->Fill()) continue;
      if (!source_->buffered().empty()) {
        throw IoError(name_,
                      fmt::format("truncated: the file ends inside a {} character", encoding_));
      }
      if (!Flush()) return 0;
    }
    const size_t count = converted_.copy(buffer.data(), buffer.size());
    converted_.remove_prefix(count);
    return count;
  }

  bool Ready() override { return !converted_.empty() || source_->Ready(); }

 private:
  // Returns false if no whole character is buffered.
  bool Convert() {
    char* in = const_cast<char*>(source_->buffered().data());
    size_t in_left = source_->buffered().size();
    char* out = storage_.data();
    size_t out_left = storage_.size();
    if (iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
      throw IoError(name_,
                    fmt::format("is marked or said to be {0}, but is not valid {0}", encoding_));
    }
    source_->Skip(source_->buffered().size() - in_left);
    converted_ = {storage_.data(), out};
    return !converted_.empty();
  }

  // Some converters hold a letter back, in case an accent follows. Returns whether there was one.
  bool Flush() {
    char* out = storage_.data();
    size_t out_left = storage_.size();
    iconv(converter_, nullptr, nullptr, &out, &out_left);
    converted_ = {storage_.data(), out};
    return !converted_.empty();
  }

  std::unique_ptr<BufferedSource> source_;
  std::string encoding_;
  std::string name_;
  iconv_t converter_;
  std::array<char, 64 << 10> storage_{};
  std::string_view converted_;
};

// Rewrites CR and CRLF as LF.
class CarriageReturnSource final : public Source {
 public:
  explicit CarriageReturnSource(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  size_t Read(std::span<char> buffer) override {
    while (const size_t count = source_->Read(buffer)) {
      const std::string_view fresh(buffer.data(), count);
      if (!after_return_ && fresh.find('\r') == std::string_view::npos) return count;
      size_t kept = 0;
      for (const char c : fresh) {
        if (c != '\n' || !after_return_) buffer[kept++] = c == '\r' ? '\n' : c;
        after_return_ = c == '\r';
      }
      if (kept > 0) return kept;
    }
    return 0;
  }

  bool Ready() override { return source_->Ready(); }

 private:
  std::unique_ptr<Source> source_;
  bool after_return_ = false;
};

// Empty for UTF-8, which needs no converting.
std::optional<std::string> MarkedEncoding(BufferedSource& source) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (source.StartsWith(encoding.mark)) return encoding.name;
  }
  return source.StartsWith(kUtf8Mark) ? std::optional<std::string>("") : std::nullopt;
}

bool HasEarlyLineFeed(BufferedSource& source) {
  constexpr size_t kHorizon = 1 << 20;
  size_t searched = 0;
  do {
    if (source.buffered().find('\n', searched) < kHorizon) return true;
    searched = source.buffered().size();
  } while (searched < kHorizon && source.Fill());
  return false;
}

}  // namespace

bool IsKnownEncoding(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<intptr_t>(converter) != -1 && iconv_close(converter) == 0;
}

std::unique_ptr<BufferedSource> DecodeText(std::unique_ptr<BufferedSource> source,
                                           const std::string& name, const std::string& encoding) {
  if (const std::string actual = MarkedEncoding(*source).value_or(encoding); !actual.empty()) {
    source = std::make_unique<BufferedSource>(
        std::make_unique<TranscodingSource>(std::move(source), actual, name));
  }
  if (source->StartsWith(kUtf8Mark)) source->Skip(kUtf8Mark.size());

  if (HasEarlyLineFeed(*source)) return source;
  return std::make_unique<BufferedSource>(
      std::make_unique<CarriageReturnSource>(std::move(source)));
}

}  // namespace latent::io
