#include "lib/fasttext/train/job/schedule.h"

#include <algorithm>
#include <cmath>

namespace latent::fasttext {
namespace {

// A step moves each of an example's rows by its share of the gradient, and brings up one label. So
// the sum of the rates of all steps must grow with the rows of an example times the labels. Below a
// factor of 20 models are undertrained, and above 100 they learn the mistakes in noisy labels.
constexpr double kRateSumPerRowAndLabel = 50;
constexpr double kExtraRows = 10;  // Even examples of one word take a while to leave zero.

// Epochs are added to fastText's five only while the run stays within all of these.
constexpr double kMaxEpochs = 200;
constexpr double kMaxSteps = 625'000;
constexpr double kMaxTokens = 15'000'000;

// Training swings at a lower rate where few rows share a step.
double MaxRate(double rows) { return std::min(rows / 10, 1.0); }

}  // namespace

double RowsPerToken(const formats::FastTextSettings& settings) {
  constexpr int kLettersPerWord = 5;
  const int lengths = std::max(settings.maxn - std::max(settings.minn, 1) + 1, 0);
  return std::max(settings.word_ngrams, 1) + kLettersPerWord * lengths;
}

Schedule ChooseSchedule(const TrainOptions& options, const formats::FastTextSettings& settings,
                        CorpusSize size) {
  Schedule usual;
  if (settings.kind != formats::ModelKind::kSupervised) {
    usual.lr = kWordVectorRate;
  } else if (!options.exact) {
    const double examples = size.examples;
    const double rows = RowsPerToken(settings) * size.tokens / examples;
    const double rate_times_epochs =
        kRateSumPerRowAndLabel * (rows + kExtraRows) * size.labels / examples;
    const double max_rate = std::max(MaxRate(rows), usual.lr);
    const double epochs = std::min(
        {rate_times_epochs / max_rate, kMaxEpochs, kMaxSteps / examples, kMaxTokens / size.tokens});
    usual.epoch = options.epoch.value_or(std::max<int32_t>(usual.epoch, std::lround(epochs)));
    usual.lr = std::clamp(rate_times_epochs / usual.epoch, usual.lr, max_rate);
  }
  return {options.epoch.value_or(usual.epoch), options.lr.value_or(usual.lr)};
}

Schedule ChooseGentleSchedule(const TrainOptions& options,
                              const formats::FastTextSettings& settings, CorpusSize size) {
  constexpr int32_t kSlowdown = 4;
  constexpr uint64_t kFewSteps = 10'000;  // A run of fewer makes up for the rate with more epochs.
  Schedule schedule = ChooseSchedule(options, settings, size);
  schedule.lr = options.lr.value_or(std::max(schedule.lr / kSlowdown, kWordVectorRate));
  if (options.is_supervised() && !options.exact && !options.epoch)
    schedule.epoch =
        std::clamp<int32_t>(kFewSteps / size.examples, schedule.epoch, kSlowdown * schedule.epoch);
  return schedule;
}

}  // namespace latent::fasttext
