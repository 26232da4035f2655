#include "lib/io/encoding.h"

#include <fmt/format.h>
#include <iconv.h>
#include <strings.h>

#include <algorithm>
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

// LF if the first line ends in LF or CRLF, CR if in CR alone, and nothing if the text does not
// tell. Python's csv module on Windows doubles the CR.
std::optional<char> FirstLineEnd(std::string_view text) {
  const size_t end = std::min(text.find('\r'), text.find('\n'));
  // A NUL shows that this is no text, or not in this encoding, which its reader will say.
  if (text.substr(0, end).find('\0') != std::string_view::npos) return '\n';
  const size_t next = text.find_first_not_of('\r', end);
  if (next == std::string_view::npos) return std::nullopt;
  return text[next] == '\n' ? '\n' : '\r';
}

// Rewrites CR as LF, if the first line ends in CR alone. That line is handed on without waiting for
// the byte that tells, since a co-process sends none until it has its answer.
class CarriageReturnSource final : public Source {
 public:
  CarriageReturnSource(std::unique_ptr<Source> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  size_t Read(std::span<char> buffer) override {
    while (const size_t count = source_->Read(buffer)) {
      const std::string_view fresh(buffer.data(), count);
      if (state_ == State::kFirstLine) {
        const bool has_return = fresh.find('\r') != std::string_view::npos;
        if (has_return ? FirstLineEnd(fresh) == '\n' : fresh.find('\n') != std::string_view::npos) {
          state_ = State::kLineFeeds;
        }
        if (!has_return) return count;
      }
      if (state_ == State::kLineFeeds) return count;
      size_t kept = 0;
      for (const char c : buffer.first(count)) {
        if (Keeps(c)) buffer[kept++] = c == '\r' && state_ != State::kLineFeeds ? '\n' : c;
      }
      if (kept > 0) return kept;
    }
    return 0;
  }

  bool Ready() override { return source_->Ready(); }

 private:
  enum class State { kFirstLine, kAfterFirstReturn, kLineFeeds, kReturns };

  bool Keeps(char c) {
    if (state_ == State::kFirstLine) {
      if (c == '\r') state_ = State::kAfterFirstReturn;
    } else if (state_ == State::kAfterFirstReturn) {
      state_ = c == '\n' ? State::kLineFeeds : State::kReturns;
      return c != '\n';
    } else if (state_ == State::kReturns && c == '\n') {
      throw IoError(
          name_,
          "the first line ends in CR and a later one in LF; make every CR a line end with "
          "tr '\\r' '\\n', or remove stray ones with tr -d '\\r'");
    }
    return true;
  }

  std::unique_ptr<Source> source_;
  std::string name_;
  State state_ = State::kFirstLine;
};

// Its readers check UTF-8 themselves, and can say on which line it is not valid.
bool IsUtf8Name(const std::string& encoding) {
  return strcasecmp(encoding.c_str(), "utf-8") == 0 || strcasecmp(encoding.c_str(), "utf8") == 0;
}

// Empty for UTF-8, which needs no converting.
std::optional<std::string> MarkedEncoding(BufferedSource& source) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (source.StartsWith(encoding.mark)) return encoding.name;
  }
  return source.StartsWith(kUtf8Mark) ? std::optional<std::string>("") : std::nullopt;
}

// Whether the first line is seen to end in LF or CRLF. Such a file needs no rewriting, and so can
// be sought.
bool OpensWithLineFeeds(BufferedSource& source) {
  constexpr size_t kHorizon = 1 << 20;
  while (!FirstLineEnd(source.buffered()) && source.buffered().size() < kHorizon &&
         (!source.buffered().ends_with('\r') || source.ReadyToFill()) && source.Fill()) {
  }
  return FirstLineEnd(source.buffered()) == '\n';
}

// Whether CR is the only line end of the text, which is buffered up to its first LF to find out.
bool HasOnlyReturns(BufferedSource& source) {
  if (OpensWithLineFeeds(source) || source.buffered().find('\r') == std::string_view::npos)
    return false;
  for (size_t searched = 0; source.buffered().find('\n', searched) == std::string_view::npos;) {
    searched = source.buffered().size();
    if (!source.Fill()) return true;
  }
  return false;
}

}  // namespace

bool HasByteOrderMark(BufferedSource& source) { return MarkedEncoding(source).has_value(); }

bool IsKnownEncoding(const std::string& encoding) {
  if (encoding == kBytes) return true;
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<intptr_t>(converter) != -1 && iconv_close(converter) == 0;
}

std::unique_ptr<BufferedSource> DecodeText(std::unique_ptr<BufferedSource> source,
                                           const std::string& name, const std::string& encoding) {
  const std::string actual = MarkedEncoding(*source).value_or(encoding);
  if (!actual.empty() && actual != kBytes && !IsUtf8Name(actual)) {
    source = std::make_unique<BufferedSource>(
        std::make_unique<TranscodingSource>(std::move(source), actual, name));
  }
  if (source->StartsWith(kUtf8Mark)) source->Skip(kUtf8Mark.size());

  if (encoding == kBytes ? !HasOnlyReturns(*source) : OpensWithLineFeeds(*source)) return source;
  return std::make_unique<BufferedSource>(
      std::make_unique<CarriageReturnSource>(std::move(source), name));
}

}  // namespace latent::io
