#include "lib/data/line_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::data {

LineReader::LineReader(std::vector<std::string> paths, size_t block_bytes, uint64_t most_lines,
                       std::string encoding)
    : inputs_(std::move(paths)),
      block_bytes_(block_bytes),
      most_lines_(most_lines),
      encoding_(std::move(encoding)),
      buffer_(std::min<size_t>(block_bytes, 128 << 10)) {}

bool LineReader::Next(LineBlock& block) {
  block.text.clear();
  if (inputs_.current() != nullptr) ReadLines(*inputs_.current(), block.text);
  while (block.text.empty()) {
    if (!OpenNext()) return false;
    ReadLines(*inputs_.current(), block.text);
  }
  block.file = inputs_.current()->name();
  block.first_line = next_line_;
  block.lines = std::count(block.text.begin(), block.text.end(), '\n');
  if (block.lines > most_lines_) {
    size_t end = 0;
    for (block.lines = 0; block.lines < most_lines_; ++block.lines)
      end = block.text.find('\n', end) + 1;
    left_over_.insert(0, block.text, end);
    block.text.resize(end);
  }
  block.fraction = inputs_.fraction();
  next_line_ += block.lines;
  return true;
}

bool LineReader::OpenNext() {
  if (!inputs_.OpenNext()) return false;
  ExpectText(*inputs_.current(), encoding_);
  next_line_ = 1;
  return true;
}

// Leaves `text` empty only at the end of the input.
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
    } else if (text.size() + fresh.size() > kLongestLine) {
      throw DataError(input.name(), next_line_,
                      fmt::format("a line is longer than the limit of {} MiB", kLongestLine >> 20));
    }
    text += fresh;
  }
  left_over_.assign(text, whole_lines);
  text.resize(whole_lines);
}

}  // namespace latent::data
