// The training text in whatever form a way of learning wants it, and each thread's way through it.
#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "lib/fasttext/train/example_stream.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {

// Parses once as many blocks as fit in the cache, and the others whenever they are needed.
// A Block is a sequence, with size() and [], that has Parse(text, features) and knows its bytes().
template <class Block>
class ParsedText {
 public:
  // Goes round and round the text, which must have at least one item.
  class Cursor {
   public:
    // The workers start at even distances.
    Cursor(const ParsedText& text, size_t worker)
        : text_(text),
          number_(worker * text.blocks() / text.workers_),
          block_(&text.Get(number_, scratch_)),
          next_(worker * text.blocks() % text.workers_ * block_->size() / text.workers_) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;

    // Returns false, once, at the end of the text. If not, item() is the next.
    bool Advance() {
      while (next_ == block_->size()) {
        number_ = (number_ + 1) % text_.blocks();
        block_ = &text_.Get(number_, scratch_);
        next_ = 0;
        if (number_ == 0) return false;
      }
      ++next_;
      return true;
    }
    auto item() const { return (*block_)[next_ - 1]; }

   private:
    const ParsedText& text_;
    size_t number_;
    Block scratch_;
    const Block* block_;
    size_t next_;
  };

  explicit ParsedText(const TrainingInputs& inputs)
      : text_(inputs.text), features_(inputs.features), workers_(inputs.pool.size()) {
    const size_t cache_bytes = inputs.options.example_cache_bytes;
    using Job = std::pair<size_t, Block>;
    size_t next = 0;
    std::atomic<size_t> bytes = 0;
    parallel::RunPipeline<Job>(
        inputs.pool,
        {.read = [&](Job& job) { return (job.first = next++) < blocks() && bytes < cache_bytes; },
         .work = [&](Job& job, int /*worker*/) { Parse(job.first, job.second); },
         .write = [&](Job& job) { bytes += cached_.emplace_back(job.second).bytes(); }});
  }

 private:
  size_t blocks() const { return text_.blocks(); }

  void Parse(size_t number, Block& block) const {
    std::string text;
    text_.Read(number, text);
    block.Parse(text, features_);
  }

  const Block& Get(size_t number, Block& scratch) const {
    if (number < cached_.size()) return cached_[number];
    Parse(number, scratch);
    return scratch;
  }

  const TrainingText& text_;
  const Features& features_;
  size_t workers_;
  std::vector<Block> cached_;  // The first blocks.
};

}  // namespace latent::fasttext
