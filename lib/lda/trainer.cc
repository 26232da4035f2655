#include "lib/lda/trainer.h"

#include <fmt/format.h>

#include <numeric>
#include <stdexcept>

#include "lib/lda/gibbs/trainer.h"
#include "lib/lda/variational/online_trainer.h"

namespace latent::lda {

formats::TopicModel TrainTopics(const TrainingJob& job, CheckpointStore& checkpoints) {
  if (job.documents == 0) throw std::runtime_error("no document has a word of the dictionary");
  formats::TopicModel model = job.options.algorithm == Algorithm::kGibbs
                                  ? gibbs::Train(job, checkpoints)
                                  : TrainOnline(job, checkpoints);
  job.observer.Note(fmt::format("alpha sums to {:.3g}, eta is {:.3g}",
                                std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0),
                                model.eta));
  model.documents = job.documents;
  return model;
}

}  // namespace latent::lda
