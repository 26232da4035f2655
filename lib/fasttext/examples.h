// The training text as examples: rows of the input matrix, and labels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/features.h"
#include "lib/fasttext/training_text.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

struct Example {
  std::span<const uint32_t> rows;
  std::span<const uint32_t> labels;
  size_t tokens;  // All of them, known or not: the unit in which progress is counted.

  bool teaches() const { return !rows.empty() && !labels.empty(); }
};

// The examples of one block of text. As in fastText's training, a literal </s> ends one too.
class ExampleBlock {
 public:
  void Parse(const TrainingText& text, size_t block, const Features& features);

  size_t size() const { return ends_.size(); }
  Example operator[](size_t index) const;
  size_t bytes() const;

 private:
  struct End {
    size_t rows = 0;
    size_t labels = 0;
    size_t tokens = 0;
  };

  std::vector<uint32_t> rows_;
  std::vector<uint32_t> labels_;
  std::vector<End> ends_;
};

// Parses once as many blocks as fit in `cache_bytes`, and the others whenever they are needed.
class Examples {
 public:
  Examples(const TrainingText& text, const Features& features, size_t cache_bytes,
           parallel::ThreadPool& pool);

  size_t blocks() const { return text_.blocks(); }

  // Returns a cached block, or `scratch` after filling it. Safe to call from several threads.
  const ExampleBlock& Block(size_t block, ExampleBlock& scratch) const;

 private:
  const TrainingText& text_;
  const Features& features_;
  std::vector<ExampleBlock> cached_;  // The first blocks.
};

}  // namespace latent::fasttext
