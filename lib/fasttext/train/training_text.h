// The training text, kept for all the epochs: in memory while it is small, and then on disk.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/token.h"
#include "lib/io/spool.h"

namespace latent::fasttext {

// Calls visit(token) for the tokens of the text, with kEndOfLine for each line feed.
template <class Visit>
void ForEachToken(std::string_view text, const Visit& visit) {
  const Token end_of_line(kEndOfLine);
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    Tokenizer tokenizer(text.substr(start, end - start));
    for (Token token; tokenizer.Next(token);) visit(token);
    if (end < text.size()) visit(end_of_line);
  }
}

// Removes about `bytes` from the front of `text`, up to the end of a token, and returns them.
std::string_view TakePiece(std::string_view& text, size_t bytes);

class TrainingText {
 public:
  static constexpr size_t kBlockBytes = 64 << 10;

  // With a seed the lines are shuffled, `run_bytes` of them at a time. Each block is then a slice
  // of every such run, so the whole text is mixed without seeking for each line.
  explicit TrainingText(std::optional<uint64_t> shuffle_seed = std::nullopt,
                        size_t run_bytes = 32 << 20);

  // Unless it is shuffled, each call makes one block; if it is, `text` holds whole lines.
  void Append(std::string_view text);
  void Finish();

  size_t blocks() const { return runs_.front().size() - 1; }

  // A block may be empty. Safe to call from several threads.
  void Read(size_t block, std::string& text) const;

 private:
  void StoreShuffledRun(std::string_view run, size_t blocks);

  std::optional<uint64_t> shuffle_seed_;
  size_t run_bytes_;
  io::Spool spool_;
  std::string open_run_;
  std::vector<std::vector<uint64_t>> runs_;  // Where each block's slice starts, and the last ends.
};

}  // namespace latent::fasttext
