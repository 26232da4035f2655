// Hands the lines of a block to a parser, and gives its FormatErrors their place in the file.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/text.h"
#include "lib/data/error_counter.h"
#include "lib/data/line_block.h"

namespace latent::data {

// Calls read(line, index) for each line. With kSkip, skip(line) follows each call that fails.
template <class Read, class Skip>
ErrorCounter ReadLines(const LineBlock& block, OnError on_error, const Read& read,
                       const Skip& skip) {
  ErrorCounter skipped;
  std::string_view rest = block.text;
  for (uint64_t index = 0; !rest.empty(); ++index) {
    const std::string_view line = formats::TakeLine(rest);
    try {
      InBlock(block, index, [&] { read(line, index); });
    } catch (const DataError& error) {
      skipped.SkipOrFail(error, on_error);
      skip(line);
    }
  }
  return skipped;
}

inline void IgnoreLine(std::string_view /*line*/) {}

// Calls read(line) for each line, and skips none.
template <class Read>
void ForEachLine(const LineBlock& block, const Read& read) {
  ReadLines(
      block, OnError::kFail, [&](std::string_view line, uint64_t /*index*/) { read(line); },
      IgnoreLine);
}

// ReadLines for JSON Lines, in which a blank line is no record. Files joined by cat keep their
// byte-order marks, which are dropped here.
template <class Read, class Skip>
ErrorCounter ReadRecords(const LineBlock& block, OnError on_error, const Read& read,
                         const Skip& skip) {
  const auto read_line = [&](std::string_view line, uint64_t index) {
    constexpr std::string_view kMark = "\uFEFF";
    if (line.starts_with(kMark)) line.remove_prefix(kMark.size());
    if (!formats::Trimmed(line).empty()) read(line, index);
  };
  return ReadLines(block, on_error, read_line, skip);
}

}  // namespace latent::data
