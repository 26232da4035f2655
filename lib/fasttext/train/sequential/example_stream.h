// The training examples of a text: the labels of its lines, or the neighbours of its words.
#pragma once

#include <memory>

#include "lib/fasttext/train/job/training_job.h"
#include "lib/fasttext/train/sequential/learner.h"

namespace latent::fasttext::sequential {

// Goes round and round the text.
class ExampleStream {
 public:
  virtual ~ExampleStream() = default;

  // Trains on the next example, and returns how many tokens that counts for.
  virtual size_t TrainNext(Learner& learner, float rate) = 0;
};

// The job outlives its stream. In training, as in fastText, a literal </s> ends an example too.
std::unique_ptr<ExampleStream> MakeSupervisedStream(const TrainingJob& job,
                                                    parallel::ThreadPool& pool);
std::unique_ptr<ExampleStream> MakeAugmentedStream(const TrainingJob& job,
                                                   parallel::ThreadPool& pool);

// Skipgram and cbow.
std::unique_ptr<ExampleStream> MakeContextStream(const TrainingJob& job,
                                                 parallel::ThreadPool& pool);

}  // namespace latent::fasttext::sequential
