#include "lib/fasttext/train/descent.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

namespace latent::fasttext {

double Descend(const TrainingInputs& inputs, MutableRows input, MutableRows output,
               data::Observer& observer) {
  constexpr int64_t kTokensPerReport = 20000;
  const formats::FastTextSettings& settings = inputs.model.settings;
  const TrainOptions& options = inputs.options;
  const Network network(inputs.model, input, output, /*with_negatives=*/!options.exact);
  const ExampleStreamFactory make_stream = !network.supervised          ? ContextStreams(inputs)
                                           : options.augmentation.any() ? AugmentedStreams(inputs)
                                                                        : SupervisedStreams(inputs);
  const int64_t total = settings.epoch * inputs.model.training_tokens;
  struct alignas(64) {  // Every thread writes to this count, so it has a cache line to itself.
    std::atomic<int64_t> tokens = 0;
  } shared;

  // As in fastText, the last epoch ends wherever the count of tokens runs out.
  const auto work = [&](int worker) {
    Learner learner(network, Random(int64_t{options.seed} + worker), inputs.pool.size() == 1);
    const std::unique_ptr<ExampleStream> stream = make_stream(worker);
    int64_t uncounted = 0;
    int64_t reported = -kTokensPerReport;
    for (int64_t done = 0; (done = shared.tokens.load(std::memory_order_relaxed)) < total;) {
      const float progress = static_cast<float>(done) / static_cast<float>(total);
      if (worker == 0 && done - reported >= kTokensPerReport) {
        reported = done;
        observer.Advance({"training", static_cast<uint64_t>(done), "words", progress,
                          fmt::format("loss {:.3f}", learner.loss())});
      }
      const auto rate = static_cast<float>(inputs.lr * (1.0 - progress));
      uncounted += static_cast<int64_t>(stream->TrainNext(learner, rate));
      if (uncounted > settings.lr_update_rate) shared.tokens += std::exchange(uncounted, 0);
    }
    return learner.loss();
  };
  std::vector<double> losses(inputs.pool.size());
  inputs.pool.RunOnAll([&](int worker) {
    try {
      losses[worker] = work(worker);
    } catch (...) {
      shared.tokens = total;  // Stops the other threads.
      throw;
    }
  });
  std::erase_if(losses, [](double loss) { return std::isnan(loss); });
  return losses.empty() ? NAN : std::accumulate(losses.begin(), losses.end(), 0.0) / losses.size();
}

}  // namespace latent::fasttext
