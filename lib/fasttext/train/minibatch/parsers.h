// The examples in a text: the labels of its lines, or the neighbours of its words.
#pragma once

#include "lib/fasttext/train/job/training_job.h"
#include "lib/fasttext/train/minibatch/example_list.h"

namespace latent::fasttext::minibatch {

// The job outlives the parser.
Parser MakeParser(const TrainingJob& job, parallel::ThreadPool& pool);

}  // namespace latent::fasttext::minibatch
