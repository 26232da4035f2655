// The examples of all the epochs, in an order that depends only on the text and the seed.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "lib/fasttext/train/job/training_text.h"
#include "lib/fasttext/train/minibatch/example_list.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext::minibatch {

class Feed {
 public:
  struct Options {
    int32_t epochs;
    simd::Random random;
    size_t cache_bytes;  // Examples beyond these are parsed again in each epoch.
  };

  struct Position {
    uint64_t block = 0;  // Counting on from one epoch to the next.
    uint64_t example = 0;
  };

  // The text and the pool outlive the feed.
  Feed(const TrainingText& text, Parser parser, const Options& options, parallel::ThreadPool& pool);

  Position position() const { return position_; }
  void Seek(Position position);

  // The share of all the epochs that came before the last batch.
  double progress() const { return progress_; }

  // Up to `count` examples, which live until the next call. There are none at the end.
  std::span<const Example> Next(size_t count);

 private:
  using Block = std::shared_ptr<const ExampleList>;

  struct Scratch {
    std::string text;
    ExampleList examples;
  };

  void ParseAhead();

  const TrainingText& text_;
  Parser parser_;
  Options options_;
  parallel::ThreadPool& pool_;
  uint64_t total_blocks_;
  Position position_;
  double progress_ = 0;
  std::deque<Block> ahead_;   // The first is that of the position.
  std::vector<Block> spent_;  // The batch may still point into these.
  std::vector<Block> cache_;
  size_t cached_bytes_ = 0;
  std::vector<Scratch> scratch_;
  std::vector<Example> batch_;
};

}  // namespace latent::fasttext::minibatch
