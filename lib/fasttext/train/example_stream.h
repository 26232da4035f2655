// What a model is taught from a text: the labels of its lines, or the neighbours of its words.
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

  // Teaches the next example, and returns how many tokens it counts for.
  virtual size_t TrainNext(Learner& learner, float rate) = 0;
};

// Makes the teacher for a worker of the pool. It holds what they share.
using ExampleStreamFactory = std::function<std::unique_ptr<ExampleStream>(int worker)>;

// All of it outlives the lessons.
struct TrainingInputs {
  const TrainingText& text;
  const formats::FastTextModel& model;
  const Features& features;
  const TrainOptions& options;
  parallel::ThreadPool& pool;
};

// For the functions below: makes one Shared, and a OneTeacher of it for each worker.
template <class Shared, class OneTeacher>
ExampleStreamFactory MakeLessons(const TrainingInputs& sources) {
  return [shared = std::make_shared<const Shared>(sources), sources](int worker) {
    return std::make_unique<OneTeacher>(*shared, sources, worker);
  };
}

// In training, as in fastText, a literal </s> ends an example too.
ExampleStreamFactory LabelLessons(const TrainingInputs& sources);
ExampleStreamFactory AugmentedLabelLessons(const TrainingInputs& sources);

// Skipgram and cbow.
ExampleStreamFactory ContextLessons(const TrainingInputs& sources);

}  // namespace latent::fasttext
