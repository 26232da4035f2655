// The training text, read once from any kind of input and kept for all the epochs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text.h"
#include "lib/data/observer.h"
#include "lib/fasttext/vocabulary.h"
#include "lib/io/spool.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

// Calls visit(token) for the tokens of whole lines, with kEndOfLine after each line.
template <class Visit>
void ForEachToken(std::string_view lines, const Visit& visit) {
  const Token end_of_line(kEndOfLine);
  while (!lines.empty()) {
    Tokenizer tokenizer(formats::TakeLine(lines));
    for (Token token; tokenizer.Next(token);) visit(token);
    visit(end_of_line);
  }
}

// Blocks of whole lines: in memory while they are few, and then in a temporary file.
class TrainingText {
 public:
  // Counts the tokens into `vocabulary` on the way.
  TrainingText(const std::string& path, Vocabulary& vocabulary, parallel::ThreadPool& pool,
               data::Observer& observer);

  size_t blocks() const { return starts_.size() - 1; }

  // Safe to call from several threads.
  void Read(size_t block, std::string& lines) const;

 private:
  io::Spool spool_;
  std::vector<uint64_t> starts_ = {0};
};

}  // namespace latent::fasttext
