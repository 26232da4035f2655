// What both ways of descent are given.
#pragma once

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/fasttext/train/job/checkpoints.h"
#include "lib/fasttext/train/job/corpus.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

struct TrainingJob {
  const Corpus& corpus;
  const formats::FastTextModel& model;  // For its settings and vocabulary.
  const Features& features;
  const TrainOptions& options;
  double lr;                           // At the start.
  Checkpoints* checkpoints = nullptr;  // Only for minibatches.
};

}  // namespace latent::fasttext
