// One step of gradient descent on a minibatch. Every example sees the weights as they were before
// the step, and every row gets its updates in the order of the examples. So the result does not
// depend on how the work is divided among threads.
#pragma once

#include <span>
#include <vector>

#include "lib/fasttext/train/minibatch/loss.h"
#include "lib/parallel/thread_pool.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext::minibatch {

class Learner {
 public:
  struct Shape {
    static constexpr size_t kMaxParts = 8;

    size_t max_examples;
    // A hidden vector is summed in this many parts, each over one Share of the rows. A thread that
    // sums the rows which it also updates keeps them in its own cache.
    size_t parts;
  };

  // The output has rows of zeros up to a multiple of kRowAlignment. The pool outlives the learner.
  Learner(const formats::FastTextModel& model, Loss loss, MutableRows input, MutableRows output,
          Shape shape, parallel::ThreadPool& pool);

  // Returns the loss of the first example. Throws Diverged.
  double Learn(std::span<const Example> batch, float rate, simd::Random random);

 private:
  struct Range {
    size_t first;
    size_t end;
  };

  // What an example has to teach.
  struct alignas(64) Lesson {
    Errors errors;             // Times the learning rate.
    float squared_length = 0;  // Of the hidden vector.
    bool moves_input = false;
  };

  // Lists of rows for some examples, one after another, so that prefetching can run on.
  struct Lists {
    void Clear() { ends.assign(1, 0); }
    void MakeRoom(size_t count);
    void Append(std::span<const uint32_t> rows, Share share);
    WeightedRows Get(size_t list, bool is_weighted) const;

    std::vector<uint32_t> ids;
    std::vector<float> weights;
    std::vector<size_t> ends;
  };

  struct alignas(64) Scratch {
    Lists lists;
    simd::AlignedArray<float> loads;  // One for each output row, and zero between steps.
    Loss::Scratch loss;
  };

  // Calls task(range, scratch) for about equal ranges of the indices below `count`. A thread has
  // the same ranges in every step, unless it is late.
  template <class Task>
  void Divide(size_t count, const Task& task);

  void SumParts(Range rows, Lists& lists);
  void JoinParts(Range examples);
  void Score(Range examples, Range panels);
  void FindErrors(size_t example, simd::Random& random, Loss::Scratch& scratch);
  void FindGradient(size_t example, simd::Random& random);
  void PrefetchLessons();
  void UpdateInput(Share share, Lists& lists);
  void UpdateOutput(size_t owner, Scratch& scratch);

  MutableRows Rows(simd::AlignedArray<float>& values) const { return {values.data(), input_.dim}; }

  Loss loss_;
  bool is_supervised_;
  MutableRows input_;
  MutableRows output_;
  Shape shape_;
  size_t panels_;  // Of kRowAlignment targets each, if the loss is dense.
  parallel::ThreadPool& pool_;

  simd::AlignedArray<float> parts_;  // Those of one share after those of another.
  simd::AlignedArray<float> hidden_;
  simd::AlignedArray<float> scores_;
  simd::AlignedArray<float> gradients_;
  std::vector<Lesson> lessons_;
  std::vector<Scratch> scratch_;

  std::span<const Example> batch_;
  std::vector<size_t> rows_before_;  // For each example and for the end.
  float rate_ = 0;
  simd::Random random_{0};
  alignas(64) double first_loss_ = 0;
};

}  // namespace latent::fasttext::minibatch
