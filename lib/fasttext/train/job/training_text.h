// The training text, kept for all the epochs: in memory while it is small, and then on disk.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/fasttext/token.h"
#include "lib/io/block_spool.h"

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

class TrainingText {
 public:
  struct Options {
    // With a seed the lines are shuffled, `run_bytes` of them at a time. Each block is then a slice
    // of every such run, so the whole text is mixed without seeking for each line.
    std::optional<uint64_t> shuffle_seed;
    size_t run_bytes = 32 << 20;
    bool cuts_lines = false;  // Without a seed, a long line may be cut between two tokens.
  };

  TrainingText(const std::string& temp_dir, Options options);

  // The blocks do not depend on how the text is divided among the calls.
  void Append(std::string_view text);
  void Finish();

  uint64_t bytes() const { return spool_.size(); }
  size_t blocks() const { return spool_.blocks() / runs_; }

  // Enough blocks to keep so many threads busy, and few enough to hold in memory.
  size_t BlocksAtOnce(size_t threads) const;

  // A block may be empty. Safe to call from several threads.
  void Read(size_t block, std::string& text) const;

 private:
  size_t CompleteBytes(std::string_view text) const;
  void Store(std::string_view piece);
  void StoreShuffledRun(std::string_view run, size_t blocks);

  Options options_;
  io::BlockSpool spool_;  // The slices of one run after those of another.
  std::string pending_;
  size_t runs_;
};

}  // namespace latent::fasttext
