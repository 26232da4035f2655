// Cuts text inputs into blocks of whole lines, for workers to parse in parallel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/data/input_list.h"

namespace latent::data {

struct LineBlock {
  std::string text;  // Never empty, and ends in LF even if the file does not.
  std::string file;
  uint64_t first_line = 1;
  uint64_t lines = 0;
  std::optional<double> fraction;  // Of all the inputs, read so far.
};

class LineReader {
 public:
  static constexpr size_t kLongestLine = 1 << 30;

  // `most_lines` bounds a block for callers whose output is far longer than their input.
  // `encoding` is that of the files without a byte-order mark; see lib/io/encoding.h.
  explicit LineReader(std::vector<std::string> paths, size_t block_bytes = 1 << 20,
                      uint64_t most_lines = UINT64_MAX, std::string encoding = "");

  // Fills `block` from one file, or returns false at the end of the last. A block is cut short
  // rather than wait for more input, and grows to hold a long line.
  bool Next(LineBlock& block);

 private:
  bool OpenNext();
  void ReadLines(io::Input& input, std::string& text);

  InputList inputs_;
  size_t block_bytes_;
  uint64_t most_lines_;
  std::string encoding_;
  std::vector<char> buffer_;
  std::string left_over_;  // Read, but not yet in any block.
  uint64_t next_line_ = 1;
};

}  // namespace latent::data
