#include "lib/fasttext/train/minibatch/feed.h"

#include <algorithm>
#include <utility>

namespace latent::fasttext::minibatch {

Feed::Feed(const TrainingText& text, Parser parser, const Options& options,
           parallel::ThreadPool& pool)
    : text_(text),
      parser_(std::move(parser)),
      options_(options),
      pool_(pool),
      total_blocks_(uint64_t{text.blocks()} * options.epochs),
      cache_(text.blocks()),
      scratch_(pool.size()) {}

void Feed::Seek(Position position) {
  position_ = position;
  ahead_.clear();
}

std::span<const Example> Feed::Next(size_t count) {
  batch_.clear();
  spent_.clear();
  while (position_.block < total_blocks_) {
    if (ahead_.empty()) ParseAhead();
    const ExampleList& examples = *ahead_.front();
    if (batch_.empty())
      progress_ = (position_.block + position_.example / (examples.size() + 1.0)) / total_blocks_;
    while (batch_.size() < count && position_.example < examples.size())
      batch_.push_back(examples[position_.example++]);
    if (position_.example < examples.size()) break;
    spent_.push_back(std::move(ahead_.front()));
    ahead_.pop_front();
    position_ = {position_.block + 1};
  }
  return batch_;
}

void Feed::ParseAhead() {
  const size_t blocks = text_.blocks();
  const size_t first = position_.block % blocks;
  if (cache_[first]) return ahead_.push_back(cache_[first]);

  ahead_.resize(std::min(text_.BlocksAtOnce(pool_.size()), blocks - first));
  pool_.For(ahead_.size(), [&](size_t i, int worker) {
    auto& [text, examples] = scratch_[worker];
    text_.Read(first + i, text);
    examples.Clear();
    parser_.parse(text, options_.random.Fork(position_.block + i), examples);
    ahead_[i] = std::make_shared<const ExampleList>(examples);
  });
  const bool recurs = !parser_.is_random && position_.block + blocks < total_blocks_;
  for (size_t i = 0; recurs && i < ahead_.size() && cached_bytes_ < options_.cache_bytes; ++i)
    cached_bytes_ += (cache_[first + i] = ahead_[i])->bytes();
}

}  // namespace latent::fasttext::minibatch
