// Cuts a text file into blocks of whole lines, for workers to parse in parallel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/data/input_part.h"
#include "lib/data/line_block.h"
#include "lib/io/input.h"

namespace latent::data {

class LineReader {
 public:
  // Reads the lines that start inside the part. `most_lines` bounds a block for callers whose
  // output is far longer than their input. `encoding` is that of a file without a byte-order mark;
  // see lib/io/encoding.h.
  LineReader(const InputPart& part, io::Context& context, size_t block_bytes = 1 << 20,
             uint64_t most_lines = UINT64_MAX, std::string encoding = "");
  // The same for the part's file, if it is open and has at most been peeked at.
  LineReader(io::Input input, InputPart part, size_t block_bytes, uint64_t most_lines,
             std::string encoding);

  bool had_byte_order_mark() const { return input_.had_byte_order_mark(); }

  // For the blocks that are still to come.
  void SetBlockLimits(size_t block_bytes, uint64_t most_lines = UINT64_MAX) {
    block_bytes_ = block_bytes;
    most_lines_ = most_lines;
  }

  // Lets a block end inside a line of over a megabyte, before a space, and so without an LF.
  void CutLongLines() { cuts_long_lines_ = true; }

  // Fills `block` or returns false at the end. A block is cut short
  // rather than wait for more input, and grows to hold a long line. Files joined by cat keep
  // their byte-order marks, which are dropped here.
  bool Next(LineBlock& block);

  // The first `count` lines, or as many as lie in its first megabyte. It waits
  // for them, and leaves them to be read. Call it before Next.
  std::string_view PeekLines(size_t count);

  // Where the next line starts, in the text of the file.
  uint64_t position() const { return position_; }

 private:
  void PassOverStart();
  void ReadLines(std::string& text);

  InputPart part_;
  io::Input input_;
  size_t block_bytes_;
  uint64_t most_lines_;
  std::string encoding_;
  bool cuts_long_lines_ = false;
  std::vector<char> buffer_;
  std::string left_over_;  // Read, but not yet in any block.
  uint64_t position_ = 0;
  LineBlock place_;  // The next block's file and line, without any text.
};

}  // namespace latent::data
