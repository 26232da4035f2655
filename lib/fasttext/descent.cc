#include "lib/fasttext/descent.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace latent::fasttext {
namespace {

// With several threads no result is exact anyway. Most output rows then need not be written at
// all, which spares the threads from passing the whole matrix back and forth.
constexpr float kNegligibleError = 1e-5F;

// A moving average of the loss of every few examples. Threads may lose each other's updates.
class LossMeter {
 public:
  static constexpr uint64_t kExamplesPerSample = 16;

  void Add(double loss) {
    constexpr double kWindow = 1000;
    const double samples = std::min(samples_.load(std::memory_order_relaxed) + 1, kWindow);
    const double mean = samples == 1 ? loss : this->mean() + (loss - this->mean()) / samples;
    mean_.store(mean, std::memory_order_relaxed);
    samples_.store(samples, std::memory_order_relaxed);
  }
  double mean() const { return mean_.load(std::memory_order_relaxed); }

 private:
  std::atomic<double> samples_ = 0;
  std::atomic<double> mean_ = NAN;
};

class Descent {
 public:
  Descent(const Network& network, const Examples& examples, const Schedule& schedule, int threads,
          data::Observer& observer)
      : network_(network),
        examples_(examples),
        schedule_(schedule),
        threads_(threads),
        observer_(observer) {}

  // Like fastText, a thread is not confined to its share of the text, and the last epoch ends
  // wherever the count of tokens runs out.
  void Work(int worker) {
    Learner learner(network_, Random(int64_t{schedule_.seed} + worker),
                    threads_ == 1 ? 0 : kNegligibleError);
    ExampleBlock scratch;
    int64_t unreported = 0;
    uint64_t learned = 0;
    // Each thread starts at its own point of the text, which may lie inside a block.
    const size_t start = worker * examples_.blocks();
    size_t skipped_share = start % threads_;
    for (size_t number = start / threads_;; number = (number + 1) % examples_.blocks()) {
      const ExampleBlock& block = examples_.Block(number, scratch);
      for (size_t i = std::exchange(skipped_share, 0) * block.size() / threads_; i < block.size();
           ++i) {
        const int64_t done = done_.load(std::memory_order_relaxed);
        if (done >= schedule_.total_tokens) return;
        const Example example = block[i];
        if (example.teaches()) {
          learner.Learn(example, RateAt(done));
          if (learned++ % LossMeter::kExamplesPerSample == 0) loss_.Add(learner.LastLoss());
        }
        unreported += static_cast<int64_t>(example.tokens);
        if (unreported > schedule_.rate_update_tokens) done_ += std::exchange(unreported, 0);
      }
      if (worker == 0) Report();
    }
  }

  void Stop() { done_ = schedule_.total_tokens; }
  double loss() const { return loss_.mean(); }

 private:
  float RateAt(int64_t done) const {
    const float progress = static_cast<float>(done) / static_cast<float>(schedule_.total_tokens);
    return static_cast<float>(schedule_.initial_rate * (1.0 - progress));
  }

  void Report() {
    const int64_t done = std::min(done_.load(), schedule_.total_tokens);
    observer_.Advance({"training", static_cast<uint64_t>(done), "words",
                       static_cast<double>(done) / schedule_.total_tokens,
                       fmt::format("loss {:.3f}", loss())});
  }

  const Network& network_;
  const Examples& examples_;
  const Schedule& schedule_;
  size_t threads_;
  data::Observer& observer_;
  alignas(64) std::atomic<int64_t> done_ = 0;
  LossMeter loss_;
};

}  // namespace

double Descend(const Network& network, const Examples& examples, const Schedule& schedule,
               parallel::ThreadPool& pool, data::Observer& observer) {
  Descent descent(network, examples, schedule, pool.size(), observer);
  pool.RunOnAll([&](int worker) {
    try {
      descent.Work(worker);
    } catch (...) {
      descent.Stop();
      throw;
    }
  });
  return descent.loss();
}

}  // namespace latent::fasttext
