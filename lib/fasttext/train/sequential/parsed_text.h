// The training text in whatever form a way of learning wants it.
#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "lib/fasttext/train/job/training_job.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext::sequential {

// Parses once as many blocks as fit in the cache, and the others whenever they are needed.
// A Block is a sequence, with size() and [], that has Parse(text, features) and knows its bytes().
template <class Block>
class ParsedText {
 public:
  ParsedText(const TrainingJob& training, parallel::ThreadPool& pool)
      : text_(training.corpus.text), features_(training.features) {
    const size_t cache_bytes = training.options.example_cache_bytes;
    using Job = std::pair<size_t, Block>;
    size_t next = 0;
    std::atomic<size_t> bytes = 0;
    parallel::RunPipeline<Job>(
        pool,
        {.read = [&](Job& job) { return (job.first = next++) < blocks() && bytes < cache_bytes; },
         .work = [&](Job& job, int /*worker*/) { Parse(job.first, job.second); },
         .write = [&](Job& job) { bytes += cached_.emplace_back(job.second).bytes(); }});
    block_ = &Get(0);
  }
  ParsedText(const ParsedText&) = delete;
  ParsedText& operator=(const ParsedText&) = delete;

  // Returns false, once, at the end of the text, which has at least one item. If not, item() is the
  // next.
  bool Advance() {
    while (next_ == block_->size()) {
      number_ = (number_ + 1) % blocks();
      block_ = &Get(number_);
      next_ = 0;
      if (number_ == 0) return false;
    }
    ++next_;
    return true;
  }
  auto item() const { return (*block_)[next_ - 1]; }

 private:
  size_t blocks() const { return text_.blocks(); }

  void Parse(size_t number, Block& block) const {
    std::string text;
    text_.Read(number, text);
    block.Parse(text, features_);
  }

  const Block& Get(size_t number) {
    if (number < cached_.size()) return cached_[number];
    Parse(number, scratch_);
    return scratch_;
  }

  const TrainingText& text_;
  const Features& features_;
  std::vector<Block> cached_;  // The first blocks.
  Block scratch_;
  size_t number_ = 0;
  const Block* block_;
  size_t next_ = 0;
};

}  // namespace latent::fasttext::sequential
