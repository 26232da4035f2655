#include "lib/fasttext/examples.h"

#include <atomic>

#include "lib/parallel/pipeline.h"

namespace latent::fasttext {

void ExampleBlock::Parse(const TrainingText& text, size_t block, const Features& features) {
  std::string lines;
  text.Read(block, lines);
  rows_.clear();
  labels_.clear();
  ends_.clear();

  ExampleWalker walker(features, [&](std::span<const uint32_t> ids) {
    rows_.insert(rows_.end(), ids.begin(), ids.end());
  });
  size_t tokens = 0;
  ForEachToken(lines, [&](const Token& token) {
    ++tokens;
    const Features::Entry entry = walker.Add(token);
    if (entry.is_label && entry.known()) labels_.push_back(entry.id);
    if (token.text != kEndOfLine) return;
    walker.Finish();
    ends_.push_back({rows_.size(), labels_.size(), tokens});
  });
}

Example ExampleBlock::operator[](size_t index) const {
  const End start = index == 0 ? End() : ends_[index - 1];
  const End end = ends_[index];
  return {std::span(rows_).subspan(start.rows, end.rows - start.rows),
          std::span(labels_).subspan(start.labels, end.labels - start.labels),
          end.tokens - start.tokens};
}

size_t ExampleBlock::bytes() const {
  return (rows_.size() + labels_.size()) * sizeof(uint32_t) + ends_.size() * sizeof(End);
}

Examples::Examples(const TrainingText& text, const Features& features, size_t cache_bytes,
                   parallel::ThreadPool& pool)
    : text_(text), features_(features) {
  struct Job {
    size_t block;
    ExampleBlock examples;
  };
  size_t next_block = 0;
  std::atomic<size_t> bytes = 0;
  const auto read = [&](Job& job) {
    job.block = next_block++;
    return job.block < blocks() && bytes < cache_bytes;
  };
  const auto parse = [&](Job& job, int /*worker*/) {
    job.examples.Parse(text, job.block, features);
  };
  const auto keep = [&](Job& job) { bytes += cached_.emplace_back(job.examples).bytes(); };
  parallel::RunPipeline<Job>(pool, {read, parse, keep});
}

const ExampleBlock& Examples::Block(size_t block, ExampleBlock& scratch) const {
  if (block < cached_.size()) return cached_[block];
  scratch.Parse(text_, block, features_);
  return scratch;
}

}  // namespace latent::fasttext
