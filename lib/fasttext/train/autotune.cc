#include "lib/fasttext/train/autotune.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <random>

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
  int32_t dsub;

  std::string Flags(bool quantized) const {
    const formats::FastTextSettings& settings = options.settings;
    return fmt::format("-epoch {} -lr {:.4g} -dim {} -wordNgrams {} -minn {} -maxn {} -bucket {}{}",
                       *options.epoch, *options.lr, settings.dim, settings.word_ngrams,
                       settings.minn, settings.maxn, settings.has_buckets() ? settings.bucket : 0,
                       quantized ? fmt::format(" -dsub {}", dsub) : "");
  }
};

// The ranges and spreads are fastText's.
class Proposer {
 public:
  Proposer(const std::set<std::string>& fixed, int32_t seed) : fixed_(fixed), random_(seed) {}

  // `elapsed` is the share of the time that has gone.
  Trial Vary(Trial trial, double elapsed) {
    boldness_ = 1 - std::clamp(2 * elapsed - 0.5, 0.0, 1.0);
    formats::FastTextSettings& settings = trial.options.settings;
    Multiply("epoch", *trial.options.epoch, {1, 100, 2.8, 2.5});
    Multiply("lr", *trial.options.lr, {0.01, 5, 1.9, 1});
    Multiply("dim", settings.dim, {1, 1000, 1.4, 0.3});
    Multiply("bucket", settings.bucket, {1e4, 1e7, 2, 1.5});
    if (IsFree("wordNgrams")) settings.word_ngrams = Shift(settings.word_ngrams, {1, 5, 4.3, 2.4});
    if (IsFree("dsub")) trial.dsub = 1 << Shift(std::log2(trial.dsub), {1, 4, 2, 1});
    if (IsFree("minn")) {
      constexpr std::array kShortest = {0, 2, 3};
      settings.minn = kShortest.at(Shift(std::clamp(settings.minn - 1, 0, 2), {0, 2, 4, 1.4}));
    }
    if (IsFree("maxn")) settings.maxn = settings.minn == 0 ? 0 : settings.minn + 3;
    if (settings.bucket == 0) {  // Fixed by hand, which rules n-grams out.
      settings.maxn = 0;
      settings.word_ngrams = 1;
    }
    return trial;
  }

 private:
  struct Space {
    double least;
    double most;
    double early_spread;
    double late_spread;
  };

  bool IsFree(const char* flag) const { return !fixed_.contains(flag); }

  double Step(const Space& space) {
    return std::normal_distribution(
        0.0, std::lerp(space.late_spread, space.early_spread, boldness_))(random_);
  }

  template <class T>
  void Multiply(const char* flag, T& value, const Space& space) {
    if (IsFree(flag))
      value = static_cast<T>(std::clamp(value * std::exp2(Step(space)), space.least, space.most));
  }

  int Shift(double value, const Space& space) {
    return static_cast<int>(std::clamp(std::round(value + Step(space)), space.least, space.most));
  }

  const std::set<std::string>& fixed_;
  std::mt19937 random_;
  double boldness_ = 1;
};

class Search : public data::Observer {
 public:
  Search(const Corpus& corpus, const TrainOptions& options, const AutotuneOptions& tuning,
         data::Observer& observer)
      : corpus_(corpus), tuning_(tuning), observer_(observer), best_{options, tuning.dsub} {
    const Schedule schedule = ChooseSchedule(options, options.settings, corpus.size);
    best_.options.epoch = schedule.epoch;
    best_.options.lr = schedule.lr;

    ExampleInputs validation = options.input;
    validation.records.paths = {tuning.validation};
    ExampleReader reader(validation,
                         {.label_prefix = corpus.vocabulary.label_prefix(),
                          .checked = !options.exact,
                          .allows_negatives = true},
                         {.block_bytes = TrainingText::kBlockBytes}, /*workers=*/1);
    const ExampleSource source = reader.source();
    for (Examples examples; source.read(examples); validation_.push_back(examples.lines)) {
      source.work(examples, 0);
      source.write(examples);
    }
    reader.Conclude(observer);
  }

  Model Run() {
    Proposer proposer(tuning_.fixed, best_.options.seed);
    for (Trial trial = best_; Elapsed() < 1; trial = proposer.Vary(best_, Elapsed())) Try(trial);
    if (!best_score_) {
      throw std::runtime_error(last_failure_.empty()
                                   ? "no trial finished in time; raise -autotune-duration"
                                   : "no trial succeeded: " + last_failure_);
    }
    observer_.Note(fmt::format("best of {} trials: {} {:.4f} with {}", trials_,
                               tuning_.metric.text(), *best_score_, FlagsOf(best_)));
    return Build(best_, observer_);
  }

  // The trials report here, and the user sees the search as a whole.
  void Advance(const data::Progress& /*progress*/) override {
    if (Elapsed() >= 1) throw OutOfTime();
    observer_.Advance({"tuning", trials_, "trials", Elapsed(),
                       best_score_ ? fmt::format("best {:.4f}", *best_score_) : ""});
  }

 private:
  double Elapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count() / tuning_.duration;
  }
  std::string FlagsOf(const Trial& trial) const { return trial.Flags(tuning_.modelsize > 0); }

  void Try(const Trial& trial) {
    ++trials_;
    try {
      const double score = Score(Build(trial, *this), trial.options);
      observer_.Note(fmt::format("trial {}: {:.4f} with {}", trials_, score, FlagsOf(trial)));
      if (best_score_ >= score) return;
      best_score_ = score;
      best_ = trial;
    } catch (const OutOfTime&) {  // Run sees that for itself.
    } catch (const data::DataError&) {
      throw;
    } catch (const std::runtime_error& error) {
      // It diverged, or was too large for memory or for the size asked for.
      last_failure_ = error.what();
      observer_.Note(fmt::format("trial {} with {}: {}", trials_, FlagsOf(trial), last_failure_));
    }
  }

  Model Build(const Trial& trial, data::Observer& observer) const {
    Model model = Train(corpus_, trial.options, observer);
    if (tuning_.modelsize == 0) return model;
    const QuantizeOptions options{
        .max_bytes = tuning_.modelsize,
        .dsub = trial.dsub,
        .qnorm = true,
        .qout = model.parts().labels.size() >= formats::ProductQuantizer::kCentroids,
        .retrain =
            [&](const Model& pruned) { return Retrain(pruned, corpus_, trial.options, observer); },
        .threads = trial.options.threads};
    return Quantize(model, options, observer);
  }

  double Score(const Model& model, const TrainOptions& options) const {
    const Classifier classifier(model, corpus_.vocabulary.label_prefix());
    auto next = validation_.begin();
    const auto read = [&](Examples& examples) {
      if (next == validation_.end()) return false;
      examples.lines = *next++;
      return true;
    };
    const Query query{.k = static_cast<size_t>(tuning_.predictions),
                      .needs_probabilities = tuning_.metric.needs_curve()};
    data::Observer silent;
    const Scorecard card =
        Evaluate(classifier, {read, [](Examples&, int) {}, [](Examples&) {}},
                 {.query = query, .exact = options.exact, .threads = options.threads}, silent);
    if (card.examples() == card.unlabelled + card.unknown_labels) {
      throw data::DataError(io::DisplayName(tuning_.validation),
                            "no line has a label of the training text");
    }
    return tuning_.metric.Of(card, classifier.names()).value;
  }

  const Corpus& corpus_;
  const AutotuneOptions& tuning_;
  data::Observer& observer_;
  std::vector<std::string> validation_;
  Clock::time_point start_ = Clock::now();
  uint64_t trials_ = 0;
  Trial best_;
  std::optional<double> best_score_;
  std::string last_failure_;
};

}  // namespace

Model Autotune(const Corpus& corpus, const TrainOptions& options, const AutotuneOptions& tuning,
               data::Observer& observer) {
  return Search(corpus, options, tuning, observer).Run();
}

}  // namespace latent::fasttext
