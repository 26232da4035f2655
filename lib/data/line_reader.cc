#include "lib/data/line_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "formats/limits.h"
#include "lib/data/open.h"
#include "lib/io/encoding.h"

namespace latent::data {
namespace {

constexpr size_t kLongLine = 1 << 20;

struct LineCount {
  uint64_t lines = 0;
  bool may_have_marks;  // A line opens with the first byte of a byte-order mark.
};

// One thread reads for all, so this loop is written to be vectorised.
LineCount CountLines(const std::string& text) {
  constexpr size_t kStretch = 240;  // Its count fits in a byte.
  LineCount count{.may_have_marks = text.starts_with('\xEF')};
  const char* bytes = text.c_str();
  for (size_t first = 0; first < text.size(); first += kStretch) {
    uint8_t lines = 0;
    uint8_t marks = 0;
    for (size_t i = first, end = std::min(first + kStretch, text.size()); i < end; ++i) {
      const uint8_t ends_line = bytes[i] == '\n' ? 1 : 0;
      lines += ends_line;
      marks |= ends_line & (bytes[i + 1] == '\xEF' ? 1 : 0);
    }
    count.lines += lines;
    count.may_have_marks |= marks != 0;
  }
  return count;
}

void DropByteOrderMarks(std::string& lines) {
  constexpr std::string_view kMark = "\uFEFF";
  if (lines.find(kMark) == std::string::npos) return;
  std::string kept;
  for (std::string_view rest = lines; !rest.empty();) {
    if (rest.starts_with(kMark)) rest.remove_prefix(kMark.size());
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    kept += line;
    rest.remove_prefix(line.size());
  }
  lines = std::move(kept);
}

}  // namespace

LineReader::LineReader(const InputPart& part, io::Context& context, size_t block_bytes,
                       uint64_t most_lines, std::string encoding)
    : LineReader(io::Input(part.path, context), part, block_bytes, most_lines,
                 std::move(encoding)) {}

LineReader::LineReader(io::Input input, InputPart part, size_t block_bytes, uint64_t most_lines,
                       std::string encoding)
    : part_(std::move(part)),
      input_(std::move(input)),
      block_bytes_(block_bytes),
      most_lines_(most_lines),
      encoding_(std::move(encoding)),
      buffer_(std::min(block_bytes, size_t{128} << 10)),
      place_{.file = input_.name()} {
  ExpectText(input_, encoding_);
  if (part_.text.begin > 0 && !part_.text.empty()) PassOverStart();
}

bool LineReader::Next(LineBlock& block) {
  if (part_.text.empty() || position_ >= part_.text.end) {
    block.text.clear();
    return false;
  }
  ReadLines(block.text);
  if (block.text.empty()) return false;
  const uint64_t room = part_.text.end - position_;
  if (block.text.size() > room) block.text.resize(block.text.find('\n', room - 1) + 1);
  const LineCount count = CountLines(block.text);
  block.lines = count.lines;
  if (block.lines > most_lines_) {
    size_t end = 0;
    for (block.lines = 0; block.lines < most_lines_; ++block.lines)
      end = block.text.find('\n', end) + 1;
    left_over_.insert(0, block.text, end);
    block.text.resize(end);
  }
  block.file = place_.file;
  block.opens_file = position_ == 0;
  block.fraction.reset();
  if (const auto size = input_.stored_size()) {
    block.fraction = std::min(1.0, input_.stored_bytes_read() / (part_.effort * *size));
  }
  block.lines_read_before = place_.lines_read_before;
  block.lines_passed_over = place_.lines_passed_over;
  place_.lines_read_before += block.lines;
  position_ += block.text.size();
  if (count.may_have_marks && encoding_ != io::kBytes) DropByteOrderMarks(block.text);
  return true;
}

std::string_view LineReader::PeekLines(size_t count) {
  size_t end = 0;
  while (count > 0) {
    if (const size_t line_feed = left_over_.find('\n', end); line_feed != std::string::npos) {
      end = line_feed + 1;
      --count;
      continue;
    }
    const size_t fresh = left_over_.size() < kLongLine ? input_.ReadSome(buffer_) : 0;
    if (fresh == 0) return std::string_view(left_over_).substr(0, kLongLine);
    left_over_.append(buffer_.data(), fresh);
  }
  return std::string_view(left_over_).substr(0, end);
}

// Goes to the first line that starts in the part, if there is one.
void LineReader::PassOverStart() {
  position_ = input_.Discard(part_.text.begin - 1);
  while (position_ < part_.text.end) {
    const std::string_view fresh(buffer_.data(), input_.ReadSome(buffer_));
    const size_t line_feed = fresh.find('\n');
    position_ += std::min(line_feed, fresh.size() - 1) + 1;
    if (line_feed != std::string_view::npos) left_over_ = fresh.substr(line_feed + 1);
    if (line_feed != std::string_view::npos || fresh.empty()) break;
  }
  place_.lines_passed_over = LazyLinesBefore(part_.path, input_.context(), position_, encoding_);
  if (!place_.lines_passed_over) place_.file = NameAfter(place_.file, position_);
}

// Takes the lines that end within `block_bytes_`, or else one, however the bytes arrive. It reads
// over what `text` holds, since to lengthen a string is to fill it with zeros first.
void LineReader::ReadLines(std::string& text) {
  constexpr size_t kNone = std::string_view::npos;
  text.resize(std::max(text.size(), left_over_.size()));
  size_t size = left_over_.copy(text.data(), left_over_.size());
  size_t whole_lines = left_over_.rfind('\n', block_bytes_ - 1) + 1;  // Their length.
  if (whole_lines == 0) whole_lines = left_over_.find('\n') + 1;
  while (whole_lines == 0 || (size < block_bytes_ && input_.Ready())) {
    const bool is_full = size >= block_bytes_;
    const size_t wanted = is_full ? buffer_.size() : std::min(buffer_.size(), block_bytes_ - size);
    text.resize(std::max(text.size(), size + wanted));
    const std::string_view fresh(&text[size], input_.ReadSome({&text[size], wanted}));
    if (fresh.empty()) {
      if (size > whole_lines) text[size++] = '\n';
      whole_lines = size;
      break;
    }
    if (const size_t end = is_full ? fresh.find('\n') : fresh.rfind('\n'); end != kNone) {
      whole_lines = size + end + 1;
    } else if (cuts_long_lines_ && size > kLongLine && fresh.find(' ') != kNone) {
      whole_lines = size + fresh.rfind(' ');
    } else if (size + fresh.size() > formats::kMaxLineBytes) {
      throw place_.ErrorAt(0, fmt::format("a line is longer than the limit of {} MiB",
                                          formats::kMaxLineBytes >> 20));
    }
    size += fresh.size();
  }
  left_over_.assign(text, whole_lines, size - whole_lines);
  text.resize(whole_lines);
}

}  // namespace latent::data
