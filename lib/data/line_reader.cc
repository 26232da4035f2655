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

LineReader::LineReader(const std::vector<std::string>& paths, io::Context& context,
                       size_t block_bytes, uint64_t most_lines, std::string encoding)
    : LineReader(TextParts(paths, context, {}), context, block_bytes, most_lines,
                 std::move(encoding)) {}

LineReader::LineReader(std::vector<InputPart> parts, io::Context& context, size_t block_bytes,
                       uint64_t most_lines, std::string encoding)
    : inputs_(std::move(parts), context),
      block_bytes_(block_bytes),
      most_lines_(most_lines),
      encoding_(std::move(encoding)),
      buffer_(std::min(block_bytes, size_t{128} << 10)) {}

bool LineReader::Next(LineBlock& block) {
  for (ReadPart(block.text); block.text.empty(); ReadPart(block.text)) {
    if (!OpenNext()) return false;
  }
  block.lines = std::count(block.text.begin(), block.text.end(), '\n');
  if (block.lines > most_lines_) {
    size_t end = 0;
    for (block.lines = 0; block.lines < most_lines_; ++block.lines)
      end = block.text.find('\n', end) + 1;
    left_over_.insert(0, block.text, end);
    block.text.resize(end);
  }
  block.file = place_.file;
  block.opens_file = position_ == 0;
  block.fraction = inputs_.fraction();
  block.lines_read_before = place_.lines_read_before;
  block.lines_passed_over = place_.lines_passed_over;
  place_.lines_read_before += block.lines;
  position_ += block.text.size();
  if (encoding_ != io::kBytes) DropByteOrderMarks(block.text);
  return true;
}

std::string_view LineReader::PeekLines(size_t count) {
  if (inputs_.current() == nullptr && !OpenNext()) return {};
  size_t end = 0;
  while (count > 0) {
    if (const size_t line_feed = left_over_.find('\n', end); line_feed != std::string::npos) {
      end = line_feed + 1;
      --count;
      continue;
    }
    const size_t fresh = left_over_.size() < kLongLine ? inputs_.current()->ReadSome(buffer_) : 0;
    if (fresh == 0) return std::string_view(left_over_).substr(0, kLongLine);
    left_over_.append(buffer_.data(), fresh);
  }
  return std::string_view(left_over_).substr(0, end);
}

bool LineReader::OpenNext() {
  if (!inputs_.OpenNext()) return false;
  io::Input& input = *inputs_.current();
  ExpectText(input, encoding_);
  left_over_.clear();
  position_ = 0;
  place_ = {.file = input.name()};
  if (inputs_.part().text.begin > 0) PassOverStart(input);
  return true;
}

// Goes to the first line that starts in the part, if there is one.
void LineReader::PassOverStart(io::Input& input) {
  const InputPart& part = inputs_.part();
  position_ = input.Discard(part.text.begin - 1);
  while (position_ < part.text.end) {
    const std::string_view fresh(buffer_.data(), input.ReadSome(buffer_));
    const size_t line_feed = fresh.find('\n');
    position_ += std::min(line_feed, fresh.size() - 1) + 1;
    if (line_feed != std::string_view::npos) left_over_ = fresh.substr(line_feed + 1);
    if (line_feed != std::string_view::npos || fresh.empty()) break;
  }
  place_.lines_passed_over = LazyLinesBefore(part.path, input.context(), position_, encoding_);
  if (!place_.lines_passed_over) place_.file = NameAfter(place_.file, position_);
}

// Leaves `text` empty only at the end of the part.
void LineReader::ReadPart(std::string& text) {
  text.clear();
  if (inputs_.current() == nullptr || position_ >= inputs_.part().text.end) return;
  ReadLines(*inputs_.current(), text);
  const uint64_t room = inputs_.part().text.end - position_;
  if (text.size() > room) text.resize(text.find('\n', room - 1) + 1);
}

void LineReader::ReadLines(io::Input& input, std::string& text) {
  text = left_over_;
  size_t whole_lines = text.rfind('\n') + 1;  // The length of `text` up to its last LF.
  while (whole_lines == 0 || (text.size() < block_bytes_ && input.Ready())) {
    const std::string_view fresh(buffer_.data(), input.ReadSome(buffer_));
    if (fresh.empty()) {
      if (text.size() > whole_lines) text += '\n';
      whole_lines = text.size();
      break;
    }
    if (const size_t last = fresh.rfind('\n'); last != std::string_view::npos) {
      whole_lines = text.size() + last + 1;
    } else if (cuts_long_lines_ && text.size() > kLongLine && fresh.find(' ') != fresh.npos) {
      whole_lines = text.size() + fresh.rfind(' ');
    } else if (text.size() + fresh.size() > formats::kMaxLineBytes) {
      throw place_.ErrorAt(0, fmt::format("a line is longer than the limit of {} MiB",
                                          formats::kMaxLineBytes >> 20));
    }
    text += fresh;
  }
  left_over_.assign(text, whole_lines);
  text.resize(whole_lines);
}

}  // namespace latent::data
