// The training examples of a text: the labels of its lines, or the neighbours of its words.
#pragma once

#include <functional>
#include <memory>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/train/learner.h"
#include "lib/fasttext/train/train_options.h"
#include "lib/fasttext/train/training_text.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

// One thread's way through the text. Like fastText's, it is not confined to its share.
class ExampleStream {
 public:
  virtual ~ExampleStream() = default;

  // Trains on the next example, and returns how many tokens that counts for.
  virtual size_t TrainNext(Learner& learner, float rate) = 0;
};

// Makes the stream for a worker of the pool. The factory holds what the streams share.
using ExampleStreamFactory = std::function<std::unique_ptr<ExampleStream>(int worker)>;

// The inputs outlive the streams.
struct TrainingInputs {
  const TrainingText& text;
  const formats::FastTextModel& model;
  const Features& features;
  const TrainOptions& options;
  double lr;  // At the start.
  parallel::ThreadPool& pool;
};

// For the functions below: makes one Shared, and a Stream of it for each worker.
template <class Shared, class Stream>
ExampleStreamFactory MakeStreams(const TrainingInputs& inputs) {
  return [shared = std::make_shared<const Shared>(inputs), inputs](int worker) {
    return std::make_unique<Stream>(*shared, inputs, worker);
  };
}

// In training, as in fastText, a literal </s> ends an example too.
ExampleStreamFactory SupervisedStreams(const TrainingInputs& inputs);
ExampleStreamFactory AugmentedStreams(const TrainingInputs& inputs);

// Skipgram and cbow.
ExampleStreamFactory ContextStreams(const TrainingInputs& inputs);

}  // namespace latent::fasttext
