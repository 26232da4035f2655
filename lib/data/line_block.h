// Whole lines of one file, which know their place in it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::data {

struct LineBlock {
  std::string text;  // Never empty, and ends in LF even if the file does not.
  std::string file;  // For messages.
  uint64_t lines = 0;
  bool opens_file = false;
  std::optional<double> fraction;  // Of the input, read so far.

  uint64_t lines_read_before = 0;
  // Set if reading began inside the file. It has to read what lies before, so only errors ask.
  std::function<uint64_t()> lines_passed_over;

  // `index` counts the block's lines from 0.
  DataError ErrorAt(uint64_t index, std::string_view cause, std::string remedy = "") const {
    return {file, (lines_passed_over ? lines_passed_over() : 0) + lines_read_before + index + 1,
            cause, std::move(remedy)};
  }
};

// InFile, for a parser whose bytes begin on the line of the block that has this index.
template <class Parse>
decltype(auto) InBlock(const LineBlock& block, uint64_t index, const Parse& parse) {
  try {
    return parse();
  } catch (const formats::FormatError& error) {
    if (error.line() == 0) throw DataError(block.file, error.what(), error.remedy());
    throw block.ErrorAt(index + error.line() - 1, error.what(), error.remedy());
  }
}

// Calls read(line) for each line, and gives its FormatErrors their place in the file.
template <class Read>
void ForEachLine(const LineBlock& block, const Read& read) {
  std::string_view rest = block.text;
  for (uint64_t index = 0; !rest.empty(); ++index) {
    InBlock(block, index, [&] { read(formats::TakeLine(rest)); });
  }
}

}  // namespace latent::data
