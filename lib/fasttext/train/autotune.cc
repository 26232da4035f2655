#include "lib/fasttext/train/autotune.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <random>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/quantize/quantize.h"
#include "lib/fasttext/train/trainer.h"

namespace latent::fasttext {
namespace {

using Clock = std::chrono::steady_clock;

// Abandons the trial that is under way.
struct OutOfTime : std::exception {};

struct Trial {
  TrainOptions options;
  std::optional<int32_t> dsub;

  std::string Describe(bool quantized) const {
    const formats::FastTextSettings settings = options.Settings();
    return fmt::format("-epoch {} -lr {:.4g} -dim {} -wordNgrams {} -minn {} -maxn {} -bucket {}{}",
                       settings.epoch, *options.lr, settings.dim, settings.word_ngrams,
                       settings.minn, settings.maxn, settings.has_buckets() ? settings.bucket : 0,
                       quantized ? fmt::format(" -dsub {}", *dsub) : "");
  }
};

// The ranges and spreads are fastText's.
class Proposer {
 public:
  // What is set in `given` stays as it is.
  explicit Proposer(const Trial& given) : given_(given), random_(given.options.seed) {}

  // `elapsed` is the share of the time that has gone.
  Trial Vary(Trial trial, double elapsed) {
    boldness_ = 1 - std::clamp(2 * elapsed - 0.5, 0.0, 1.0);
    const TrainOptions& fixed = given_.options;
    TrainOptions& options = trial.options;
    const formats::FastTextSettings best = options.Settings();
    if (!fixed.epoch) options.epoch = Multiply(best.epoch, {1, 100, 2.8, 2.5});
    if (!fixed.lr) options.lr = Multiply(*options.lr, {0.01, 5, 1.9, 1});
    if (!fixed.dim) options.dim = Multiply(best.dim, {1, 1000, 1.4, 0.3});
    if (!fixed.bucket) options.bucket = Multiply(best.bucket, {1e4, 1e7, 2, 1.5});
    if (!fixed.word_ngrams) options.word_ngrams = Shift(best.word_ngrams, {1, 5, 4.3, 2.4});
    if (!given_.dsub) trial.dsub = 1 << Shift(std::log2(*trial.dsub), {1, 4, 2, 1});
    if (!fixed.minn) {
      constexpr std::array kMinnChoices = {0, 2, 3};
      options.minn = kMinnChoices.at(Shift(std::clamp(best.minn - 1, 0, 2), {0, 2, 4, 1.4}));
    }
    if (!fixed.maxn) options.maxn = options.minn == 0 ? 0 : *options.minn + 3;
    if (fixed.bucket == 0) {  // Without buckets there can be no n-grams.
      options.maxn = 0;
      options.word_ngrams = 1;
    }
    return trial;
  }

 private:
  struct Space {
    double min;
    double max;
    double early_spread;
    double late_spread;
  };

  double Step(const Space& space) {
    return std::normal_distribution(
        0.0, std::lerp(space.late_spread, space.early_spread, boldness_))(random_);
  }

  template <class T>
  T Multiply(T value, const Space& space) {
    return static_cast<T>(std::clamp(value * std::exp2(Step(space)), space.min, space.max));
  }

  int Shift(double value, const Space& space) {
    return static_cast<int>(std::clamp(std::round(value + Step(space)), space.min, space.max));
  }

  Trial given_;
  std::mt19937 random_;
  double boldness_ = 1;
};

// The trials report to the search, and the user sees the search as a whole.
class Search : public data::Observer {
 public:
  Search(const Corpus& corpus, const ExampleSource& validation, const AutotuneOptions& tuning,
         data::Context& context)
      : corpus_(corpus), validation_(validation), tuning_(tuning), context_(context) {
    context_.set_observer(*this);
  }
  ~Search() override { context_.set_observer(user_); }

  Model Run(const TrainOptions& options) {
    best_ = {options, tuning_.dsub};
    if (corpus_.start.pretrained) best_.options.dim = options.Settings().dim;
    Proposer proposer(best_);
    const Schedule schedule = ChooseSchedule(options, options.Settings(), corpus_.size);
    best_.options.epoch = schedule.epoch;
    best_.options.lr = schedule.lr;
    best_.dsub = tuning_.dsub.value_or(QuantizeOptions().dsub);

    for (Trial trial = best_; Elapsed() < 1; trial = proposer.Vary(best_, Elapsed())) Try(trial);
    if (!best_score_) throw formats::JobError(failure_);
    user_.Note(fmt::format("best of {} trials: {} {:.4f} with {}", trials_, tuning_.metric.text(),
                           *best_score_, Describe(best_)));
    context_.set_observer(user_);
    return Build(best_);
  }

  void Advance(const data::Progress& progress) override {
    if (Elapsed() >= 1 && progress.phase != "testing") throw OutOfTime();
    user_.Advance({"tuning", trials_, "trials", std::min(Elapsed(), 1.0),
                   best_score_ ? fmt::format("best {:.4f}", *best_score_) : ""});
  }

 private:
  double Elapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count() / tuning_.duration;
  }
  std::string Describe(const Trial& trial) const { return trial.Describe(tuning_.modelsize > 0); }

  void Try(const Trial& trial) {
    ++trials_;
    try {
      const double score = Score(Build(trial), trial.options);
      user_.Note(fmt::format("trial {}: {:.4f} with {}", trials_, score, Describe(trial)));
      if (best_score_ >= score) return;
      best_score_ = score;
      best_ = trial;
    } catch (const OutOfTime&) {  // Run sees that for itself.
    } catch (const data::DataError&) {
      throw;
    } catch (const std::runtime_error& error) {
      // The trial diverged, or was too large for memory or for the size asked for.
      failure_ = formats::JobError(fmt::format("no trial succeeded: {}", error.what()),
                                   formats::RemedyOf(error));
      user_.Note(fmt::format("trial {} with {}: {}", trials_, Describe(trial),
                             formats::WithRemedy(error)));
    }
  }

  Model Build(const Trial& trial) const {
    Model model = Train(corpus_, trial.options, context_);
    if (tuning_.modelsize == 0) return model;
    const QuantizeOptions options{
        .max_bytes = tuning_.modelsize,
        .dsub = *trial.dsub,
        .qnorm = true,
        .qout = model.parts().labels.size() >= formats::ProductQuantizer::kCentroids,
        .retrain = [&](const Model& pruned) {
          return Retrain(pruned, corpus_, trial.options, context_);
        }};
    return Quantize(model, options, context_);
  }

  double Score(const Model& model, const TrainOptions& options) {
    const Classifier classifier(model, options.label);
    const Query query{.k = static_cast<size_t>(tuning_.predictions),
                      .needs_probabilities = tuning_.metric.needs_curve()};
    const Scorecard card = Evaluate(classifier, validation_, query, options.exact, context_);
    if (card.examples() == card.unlabelled + card.unknown_labels)
      throw data::DataError(validation_.name, "no line has a label of the training text");
    return tuning_.metric.Of(card, tuning_.metric.Label(classifier.names())).value;
  }

  const Corpus& corpus_;
  const ExampleSource& validation_;
  const AutotuneOptions& tuning_;
  data::Context& context_;
  data::Observer& user_ = context_.observer();
  Clock::time_point start_ = Clock::now();
  uint64_t trials_ = 0;
  Trial best_;
  std::optional<double> best_score_;
  formats::JobError failure_{"no trial finished in time", "raise -autotune-duration"};
};

}  // namespace

uint64_t ParseModelSize(std::string_view text) {
  const size_t unit =
      text.empty() ? std::string_view::npos : std::string_view("kKmMgG").find(text.back());
  const bool has_unit = unit != std::string_view::npos;
  const double count =
      formats::ParseNumber<double>(text.substr(0, text.size() - (has_unit ? 1 : 0))).value_or(0);
  const size_t thousands = has_unit ? 1 + unit / 2 : 0;
  const double bytes = count * std::pow(1000, thousands);
  if (!(bytes >= 1 && bytes < 1e15))
    throw std::invalid_argument("expected a size such as 500k or 2M, not " + formats::Quote(text));
  return static_cast<uint64_t>(bytes);
}

Model Autotune(const Corpus& corpus, const ExampleSource& validation, const TrainOptions& options,
               const AutotuneOptions& tuning, data::Context& context) {
  std::vector<std::string> blocks;  // The source may be a pipe, which can be read only once.
  validation.run(
      context.pool(), [](size_t, const ExampleBlock&, int) {},
      [&](size_t /*slot*/, const ExampleBlock& block) { blocks.push_back(block.lines); });
  const ExampleSource stored =
      ExamplesInMemory(validation.name, blocks.size(),
                       [&](size_t item, ExampleBlock& block) { block.lines += blocks[item]; });
  return Search(corpus, stored, tuning, context).Run(options);
}

}  // namespace latent::fasttext
