// The last step of decoding a bzip2 block: four equal bytes are followed by a count of more.
// A block's 900 kB can so stand for 46 MB, which is why they are expanded only as they are read.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace latent::io::bzip2 {

class RunExpander {
 public:
  // `text` outlives this.
  explicit RunExpander(std::string_view text = {}) : rest_(text) {}

  bool is_read() const { return plain_.empty() && repeats_ == 0 && rest_.empty(); }

  // Fills the buffer, unless the text ends first.
  size_t Read(std::span<char> buffer);

 private:
  void FindNextRun();

  // What is still to be read, in this order.
  std::string_view plain_;
  size_t repeats_ = 0;
  char repeated_ = 0;
  std::string_view rest_;
};

// The reverse, for contents that arrive in pieces.
class RunCollapser {
 public:
  explicit RunCollapser(std::string& text) : text_(text) { text.clear(); }

  void Append(std::string_view contents);

 private:
  std::string& text_;
  char last_ = 0;
  size_t length_ = 0;  // Of the run that ends the text.
};

}  // namespace latent::io::bzip2
