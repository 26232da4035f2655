#include "lib/fasttext/train/descent.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

namespace latent::fasttext {
namespace {

ExampleStreamFactory StreamsFor(const TrainingInputs& inputs) {
  if (inputs.model.settings.kind != formats::ModelKind::kSupervised) return ContextStreams(inputs);
  return inputs.options.augmentation.any() ? AugmentedStreams(inputs) : SupervisedStreams(inputs);
}

class Descent {
 public:
  Descent(const TrainingInputs& inputs, MutableRows input, MutableRows output,
          data::Observer& observer)
      : seed_(inputs.options.seed),
        rate_(inputs.lr),
        settings_(inputs.model.settings),
        total_(settings_.epoch * inputs.model.training_tokens),
        exact_(inputs.pool.size() == 1),
        network_(inputs.model, input, output, !inputs.options.exact),
        make_stream_(StreamsFor(inputs)),
        observer_(observer) {}

  // As in fastText, the last epoch ends wherever the count of tokens runs out. Returns the loss.
  double Work(int worker) {
    constexpr int64_t kTokensPerReport = 20000;
    Learner learner(network_, Random(int64_t{seed_} + worker), exact_);
    const std::unique_ptr<ExampleStream> stream = make_stream_(worker);
    int64_t uncounted = 0;
    int64_t reported = -kTokensPerReport;
    for (int64_t done = 0; (done = done_.load(std::memory_order_relaxed)) < total_;) {
      if (worker == 0 && done - reported >= kTokensPerReport)
        Report(reported = done, learner.loss());
      uncounted += static_cast<int64_t>(stream->TrainNext(learner, RateAt(done)));
      if (uncounted > settings_.lr_update_rate) done_ += std::exchange(uncounted, 0);
    }
    return learner.loss();
  }

  void Stop() { done_ = total_; }

 private:
  float RateAt(int64_t done) const {
    const float progress = static_cast<float>(done) / static_cast<float>(total_);
    return static_cast<float>(rate_ * (1.0 - progress));
  }

  void Report(int64_t done, double loss) {
    observer_.Advance({"training", static_cast<uint64_t>(done), "words",
                       static_cast<double>(done) / total_, fmt::format("loss {:.3f}", loss)});
  }

  int32_t seed_;
  double rate_;
  const formats::FastTextSettings& settings_;
  int64_t total_;
  bool exact_;
  Network network_;
  ExampleStreamFactory make_stream_;
  data::Observer& observer_;
  alignas(64) std::atomic<int64_t> done_ = 0;
};

}  // namespace

double Descend(const TrainingInputs& inputs, MutableRows input, MutableRows output,
               data::Observer& observer) {
  Descent descent(inputs, input, output, observer);
  std::vector<double> losses(inputs.pool.size());
  inputs.pool.RunOnAll([&](int worker) {
    try {
      losses[worker] = descent.Work(worker);
    } catch (...) {
      descent.Stop();
      throw;
    }
  });
  std::erase_if(losses, [](double loss) { return std::isnan(loss); });
  return losses.empty() ? NAN : std::accumulate(losses.begin(), losses.end(), 0.0) / losses.size();
}

}  // namespace latent::fasttext
