// The schedule of gensim's LdaMulticore: each worker fits a whole minibatch, to a copy of the
// topics, while earlier minibatches are being merged.
#pragma once

#include "lib/lda/variational/minibatch.h"
#include "lib/lda/variational/online_model.h"
#include "lib/lda/variational/training_monitor.h"

namespace latent::lda {

// Makes the model's remaining updates. Two minibatches for each worker are under way at once, so
// the copies are that many updates old, and the result depends on the number of threads.
void TrainAsynchronously(OnlineModel& model, MinibatchDealer& dealer, TrainingMonitor& monitor);

}  // namespace latent::lda
