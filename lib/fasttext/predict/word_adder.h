// One thread's use of the WordCache: adds words to sums, working out those that are new.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/word_cache.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

// The work is put off until a batch of new words has gathered, so that their rows can be
// prefetched one after another. A sum is the input's dimensions, and then a RoundingStats.
class WordAdder {
 public:
  WordAdder(const Features& features, const InputRows& input, WordCache& cache);

  size_t floats_per_sum() const { return input_.dim() + RoundingStats::kFloats; }

  // Adds the words in order; labels add nothing. `sum` is complete only after Finish.
  void Add(std::span<const Token> words, float* sum);

  // Also lets go of the cache, so that a thread that falls idle keeps no old sums alive.
  void Finish();

 private:
  struct Run {
    float* sum;
    size_t end;  // Of its words in `queued_`.
  };

  void Attach(const WordSums* full);
  uint32_t FindNew(const Token& word);
  void SumNewWords();
  void Drain();

  const Features& features_;
  const InputRows& input_;
  WordCache& cache_;
  std::shared_ptr<WordSums> sums_;
  std::weak_ptr<WordSums> last_sums_;

  // The reserved rows of `sums_` that are not yet published. The first belong to `new_words_`.
  uint32_t first_row_ = 0;
  uint32_t end_row_ = 0;
  TokenTable new_words_;
  RowBuffer new_rows_;
  std::vector<uint32_t> new_ids_;  // The input rows of each new word,
  std::vector<size_t> new_ends_;   // and where they end.

  std::vector<uint32_t> queued_;  // Rows of `sums_`.
  std::vector<Run> runs_;
};

}  // namespace latent::fasttext
