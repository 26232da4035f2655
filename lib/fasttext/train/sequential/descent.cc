#include "lib/fasttext/train/sequential/descent.h"

#include <fmt/format.h>

#include <utility>

#include "lib/fasttext/train/sequential/example_stream.h"

namespace latent::fasttext::sequential {

double Descend(const TrainingJob& job, MutableRows input, MutableRows output,
               data::Context& context) {
  constexpr int64_t kTokensPerReport = 20000;
  const auto make_stream = !job.options.is_supervised()     ? MakeContextStream
                           : job.options.augmentation.any() ? MakeAugmentedStream
                                                            : MakeSupervisedStream;
  const std::unique_ptr<ExampleStream> stream = make_stream(job, context.pool());
  Learner learner(job.model, input, output, Random(job.options.seed));
  const int64_t total = job.model.settings.epoch * job.model.training_tokens;
  int64_t uncounted = 0;
  int64_t reported = -kTokensPerReport;
  // As in fastText, the last epoch ends wherever the count of tokens runs out.
  for (int64_t done = 0; done < total;) {
    const float progress = static_cast<float>(done) / static_cast<float>(total);
    if (done - reported >= kTokensPerReport) {
      reported = done;
      context.observer().Advance({"training", static_cast<uint64_t>(done), "words", progress,
                                  fmt::format("loss {:.3f}", learner.loss())});
    }
    const auto rate = static_cast<float>(job.lr * (1.0 - progress));
    uncounted += static_cast<int64_t>(stream->TrainNext(learner, rate));
    if (uncounted > job.model.settings.lr_update_rate) done += std::exchange(uncounted, 0);
  }
  return learner.loss();
}

}  // namespace latent::fasttext::sequential
