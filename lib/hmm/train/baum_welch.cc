#include "lib/hmm/train/baum_welch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "lib/hmm/forward_backward/forward_backward.h"
#include "lib/hmm/train/density_starts.h"
#include "lib/hmm/train/relocation.h"
#include "lib/hmm/train/starts.h"
#include "lib/hmm/train/state_order.h"
#include "lib/hmm/train/train_options.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using formats::Distribution;
using formats::HmmParameters;

// The iterations after which starts are compared.
constexpr uint32_t kShortRun = 20;
constexpr uint32_t kLongRun = 500;

struct Fit {
  bool Beats(const Fit& other, double margin = 0) const {
    return !other.likelihood || likelihood > *other.likelihood - other.unearned + unearned + margin;
  }

  HmmParameters model;
  uint32_t start = 0;
  uint32_t iterations = 0;
  std::optional<double> likelihood;  // The logarithm, under this very model.
  double gain = 0;                   // By the last iteration.
  bool has_converged = false;
  std::vector<double> history;  // Of the likelihood.
  std::vector<double> visits;   // How often each state is expected to be left.
  double unearned = 0;
};

void CopyParts(const HmmParameters& from, Parts parts, HmmParameters& to) {
  if (parts.start) to.start = from.start;
  if (parts.transition) to.transition = from.transition;
  if (parts.emission) to.emission = from.emission;
  if (!from.density || !to.density) return;
  if (parts.emission) to.density->means = from.density->means;
  if (parts.variance) to.density->variances = from.density->variances;
}

// Sets each row of `model` to one with the outcomes of that in `other`, in proportion to
// weigh(its probability in `model`, its entry in `other`, whether it is an emission).
template <class Weigh>
void Combine(HmmParameters& model, const HmmParameters& other, const Weigh& weigh) {
  const auto combine = [&](Distribution& row, const Distribution& other_row, bool is_emission) {
    row = other_row.Reweighted([&](const Distribution::Entry& entry) {
      return std::max(weigh(row[entry.index], entry, is_emission),
                      SufficientStats::kMinProbability);
    });
  };
  combine(model.start, other.start, false);
  for (State state = 0; state < model.states.size(); ++state) {
    combine(model.transition[state], other.transition[state], false);
    if (!model.density) combine(model.emission[state], other.emission[state], true);
  }
}

// Nesterov's momentum, in logarithms: moves `model` on in the direction that it took from `last`,
// and leaves in `last` where it was. EM alone can creep along a ridge for thousands of iterations.
void AddMomentum(HmmParameters& model, HmmParameters& last, uint32_t streak) {
  std::swap(model, last);
  if (streak == 0) model = last;
  Combine(model, last, [&](double before, Distribution::Entry now, bool) {
    return now.probability * std::pow(now.probability / before, streak / (streak + 3.0));
  });
}

// Stretches from all over `sequences`, about `frames` in all, each as a sequence of its own.
SequenceStore Subsample(const SequenceStore& sequences, uint64_t frames,
                        const std::string& temp_dir) {
  constexpr size_t kStretch = 16 << 10;
  constexpr size_t kBytesInMemory = 16 << 20;
  const double fraction = static_cast<double>(frames) / sequences.frames();
  SequenceStore sample(kBytesInMemory, temp_dir);
  std::vector<Word> words;
  for (SequenceStore::Slice slice; sequences.CutNext(kStretch, slice);) {
    if (sample.frames() > fraction * slice.start) continue;
    for (uint64_t start = slice.start; const size_t length : slice.lengths) {
      sample.Add("", {.size = length},
                 sequences.Read(std::exchange(start, start + length), length, words));
    }
  }
  return sample;
}

class Trainer {
 public:
  Trainer(const Observations& observations, const TrainOptions& options, data::Context& context)
      : observations_(observations),
        all_(observations.sequences),
        options_(options),
        context_(context),
        tolerance_(options.tolerance.value()),
        estimator_{observations.summaries, options.covariance.value(), options.prior,
                   options.fixed.emission, options.fixed.variance},
        is_all_drawn_(!options.init || (options.drawn.start && options.drawn.transition &&
                                        options.drawn.emission && options.drawn.variance)),
        has_momentum_(is_all_drawn_ && !observations.density && options.iterations == 0 &&
                      tolerance_ > 0),
        max_iterations_(options.iterations > 0 ? options.iterations
                        : tolerance_ > 0       ? UINT32_MAX
                                               : kLongRun) {}

  // The short runs of the default take a subsample of long input.
  Trained FromScratch() {
    constexpr uint64_t kMinSubsample = 256 << 10;
    constexpr double kPriorWeight = 1e-3;
    const size_t states = options_.states;
    const double cells =
        static_cast<double>(states) *
        (states + observations_.symbols.size() +
         observations_.summaries.size() *
             (IsFull(estimator_.covariance) ? observations_.summaries.size() : 3) * 4);
    parallel::RequireMemory(cells * (112 + 16 * context_.threads),
                            "a dense model of so many states");
    // With pseudocounts, a symbol that never occurs must be possible too.
    std::vector<uint64_t> frequencies = observations_.frequencies;
    if (!options_.pseudocounts.emission.empty()) std::ranges::replace(frequencies, 0, 1);
    const HmmParameters flat = FlatModel(observations_.symbols, frequencies, states);
    std::optional<SequenceStore> sample;
    if (is_all_drawn_ && options_.restarts == 0 && all_.frames() > 2 * kMinSubsample) {
      sample = Subsample(all_, std::max(kMinSubsample, all_.frames() / 64), context_.temp_dir);
    }

    Fit best;
    for (uint32_t start = 0; start < Restarts(); ++start) {
      const Parts drawn = options_.drawn;
      const bool pools = (options_.init && (!drawn.emission || options_.fixed.variance)) ||
                         estimator_.covariance == Covariance::kTied;
      Fit fit{observations_.density
                  ? DrawDensityStart(observations_, states, IsFull(estimator_.covariance), pools,
                                     options_.seed, start)
                  : Perturbed(flat, std::vector(states, true), options_.seed, start),
              start};
      ReachAllRows(observations_, fit.model);
      if (options_.init) {
        CopyParts(*options_.init,
                  {!drawn.start, !drawn.transition, !drawn.emission, !drawn.variance}, fit.model);
        fit.model.states = options_.init->states;
        fit.model.labels = options_.init->labels;
      }
      Run(fit, sample ? *sample : all_, TrialIterations(sample ? *sample : all_));
      if (fit.Beats(best)) best = std::move(fit);
    }
    if (sample) {
      Run(best, *sample, max_iterations_);
      // What the subsample lacks must become possible again.
      best = {std::move(best.model), best.start};
      ReachAllRows(observations_, best.model);
      Combine(best.model, flat, [](double fitted, Distribution::Entry prior, bool) {
        return fitted + kPriorWeight * prior.probability;
      });
    }
    Run(best, all_, max_iterations_);
    if (is_all_drawn_ && observations_.density && options_.iterations == 0) Relocate(best);
    if (is_all_drawn_ && TreatsStatesAlike(options_)) OrderStates(best.model, best.visits);
    return Keep(std::move(best));
  }

  Trained FromModel(const HmmParameters& initial) {
    Fit best{initial};
    Run(best, all_, max_iterations_);
    const std::vector<bool> twins =
        FindTwins(initial, best.model, best.has_converged ? 0.01 : 1e-9);
    const bool has_twins = std::ranges::find(twins, true) != twins.end();
    if (has_twins || options_.restarts > 1) Challenge(best, initial, twins);

    // All that was possible stays so. A symbol that never occurs keeps less than if it had once.
    Combine(best.model, initial, [&](double fitted, Distribution::Entry prior, bool is_emission) {
      const bool is_absent = is_emission && observations_.frequencies[prior.index] == 0;
      return is_absent && fitted == 0 ? prior.probability / (all_.frames() + 1) : fitted;
    });
    return Keep(std::move(best));
  }

 private:
  // Moves one state after another, to short stretches and then to longer ones, while a short run
  // gains.
  void Relocate(Fit& best) {
    uint32_t start = Restarts();
    for (const size_t window : kRelocationWindows) {
      for (size_t move = 1; move < options_.states && !options_.fixed.any(); ++move) {
        Fit fit{Relocated(best.model, best.visits, window, observations_), start++};
        ReachAllRows(observations_, fit.model);
        Run(fit, all_, kShortRun);
        if (!fit.Beats(best, /*margin=*/1)) break;
        Run(best = std::move(fit), all_, max_iterations_);
      }
    }
  }

  // Replaces `given` if a perturbed start ends more likely, with states that keep their meaning.
  void Challenge(Fit& given, const HmmParameters& initial, const std::vector<bool>& twins) {
    const size_t swaps = CountSwaps(initial, given.model);
    const auto beats = [&](const Fit& fit, const Fit& other) {
      return fit.Beats(other) && CountSwaps(initial, fit.model) <= swaps;
    };
    Fit best;
    for (uint32_t start = 1; start < std::max(Restarts(), 2U); ++start) {
      Fit fit{Perturbed(initial, twins, options_.seed, start), start};
      CopyParts(initial, options_.fixed, fit.model);
      Run(fit, all_, TrialIterations(all_));
      if (beats(fit, best)) best = std::move(fit);
    }
    if (!best.likelihood) return;
    Run(best, all_, max_iterations_);
    if (beats(best, given)) given = std::move(best);
  }

  uint32_t Restarts() const { return options_.restarts > 0 ? options_.restarts : kDefaultRestarts; }

  // Runs are long if the caller asked for the starts, and otherwise as long as is cheap.
  uint32_t TrialIterations(const SequenceStore& sequences) const {
    constexpr double kCheapCells = 5e7;
    if (options_.restarts > 0) return options_.iterations > 0 ? options_.iterations : kLongRun;
    const double states = options_.states;
    const double cheap = kCheapCells / (sequences.frames() * (states * states + 16));
    return std::min<uint32_t>(max_iterations_, std::clamp<double>(cheap, kShortRun, kLongRun));
  }

  // Goes on from where `fit` stopped, until it has converged or has had so many iterations.
  void Run(Fit& fit, const SequenceStore& sequences, uint32_t iterations) {
    const auto is_done = [&] { return fit.has_converged || fit.iterations >= iterations; };
    if (is_done()) return;
    ProbTables tables(fit.model, observations_.codebook());
    SufficientStats stats(tables);
    ForwardBackward forward_backward(tables, ForwardBackward::Goal::kCounts, context_.pool(),
                                     context_.temp_dir);
    bool is_one_pass_enough = true;
    uint64_t visited = 0;

    // Fills the statistics, and returns the log-likelihood.
    const auto e_step = [&] {
      const std::string phase = fmt::format("start {}", fit.start + 1);
      const std::string detail = fit.likelihood ? fmt::format("iteration {}, log-likelihood {:.2f}",
                                                              fit.iterations, *fit.likelihood)
                                                : "";
      ExtendedFloat probability = 1;
      const auto show_progress = [&] {
        context_.observer().Advance(
            {phase, visited, observations_.density ? "rows" : "symbols", {}, detail});
      };
      const auto consume = [&](const Block& block) {
        for (size_t i = 0; block.ends && i < block.lengths.size(); ++i) {
          if (block.probabilities[i] == 0) Refuse(forward_backward, block.first_sequence + i);
          probability = probability * block.probabilities[i];
        }
        stats.Add(tables, *block.posteriors.counts);
        visited += block.frames.size();
        show_progress();
      };
      stats.Clear(tables);
      is_one_pass_enough = is_one_pass_enough && forward_backward.TryOnePass(sequences, consume);
      if (!is_one_pass_enough) {
        stats.Clear(tables);
        probability = 1;
        forward_backward.Run(sequences, consume, show_progress);
      }
      return probability.Log();
    };

    const bool is_reported = &sequences == &all_;
    if (const double first = e_step(); !fit.likelihood) Assess(fit, first, is_reported);
    HmmParameters plain;  // The result of the last M-step,
    uint32_t streak = 0;  // and how many have followed each other since momentum last did harm.
    HmmParameters held;
    CopyParts(fit.model, options_.fixed, held);
    while (!is_done()) {
      stats.Add(tables, options_.pseudocounts);
      stats.MStep(tables, fit.model);
      if (fit.model.density)
        fit.unearned = estimator_.Update(stats.MomentsOf(tables), *fit.model.density);
      CopyParts(held, options_.fixed, fit.model);
      if (has_momentum_ && fit.iterations >= kShortRun) AddMomentum(fit.model, plain, streak++);
      tables.Update(fit.model);
      double likelihood = e_step();
      if (streak > 1 && likelihood < fit.likelihood.value() + tolerance_) {
        streak = 0;
        tables.Update(fit.model = plain);
        likelihood = e_step();
      }
      ++fit.iterations;
      Assess(fit, likelihood, is_reported);
    }
    fit.visits.assign(tables.states, 0);
    for (State state = 0; state < tables.states; ++state) {
      tables.successors.ForEachCell(
          state, [&](size_t cell, State, double) { fit.visits[state] += stats.transitions[cell]; });
    }
    context_.observer().Note(fmt::format(
        "start {} {} at iteration {}{}, which raised the log-likelihood by {:.3g} to {:.6f}",
        fit.start + 1, fit.has_converged ? "converged" : "stopped", fit.iterations,
        is_reported ? "" : " on a subsample", fit.gain, fit.likelihood.value()));
  }

  void Assess(Fit& fit, double likelihood, bool is_reported) const {
    std::string gain_text;
    if (fit.likelihood) {
      const double gain = likelihood - *fit.likelihood;
      // Gains that are small but growing mean that EM is leaving a plateau.
      const bool is_slowing = gain <= std::max(fit.gain, 0.0);
      fit.has_converged = tolerance_ > 0 && gain < tolerance_ && is_slowing;
      fit.gain = gain;
      gain_text = fmt::format("{:.6g}", gain);
    }
    fit.likelihood = likelihood;
    fit.history.push_back(likelihood);
    if (!is_reported) return;
    options_.report(fmt::format("{}\t{}\t{:.6f}\t{}\t{}\n", fit.start + 1, fit.iterations,
                                likelihood, gain_text, fit.has_converged ? "yes" : "no"));
  }

  // Only an initial model can fail so, and that is never run on a subsample.
  [[noreturn]] void Refuse(const ForwardBackward& forward_backward, size_t sequence) const {
    throw all_.Place(sequence, forward_backward.FindObstacle(all_, sequence))
        .Error(fmt::format("impossible: no path through the initial model produces this {} here",
                           observations_.density ? "value" : "symbol"));
  }

  Trained Keep(Fit fit) const {
    context_.observer().Note(fmt::format("kept start {}", fit.start + 1));
    if (options_.on_kept) options_.on_kept(fit.history, fit.has_converged);
    fit.model.provenance.reset();  // That of an initial model no longer holds.
    return {std::move(fit.model), fit.likelihood.value(), fit.unearned};
  }

  const Observations& observations_;
  const SequenceStore& all_;
  const TrainOptions& options_;
  data::Context& context_;
  double tolerance_;
  DensityEstimator estimator_;
  bool is_all_drawn_;
  bool has_momentum_;  // Otherwise each iteration is the textbook's, and hmmlearn's.
  uint32_t max_iterations_;
};

}  // namespace

Trained TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                       data::Context& context) {
  const TrainOptions settled = Settled(observations, options);
  options.report("start\titeration\tlog_likelihood\tgain\tconverged\n");
  Trainer trainer(observations, settled, context);
  return settled.init && !settled.drawn.any() ? trainer.FromModel(*settled.init)
                                              : trainer.FromScratch();
}

}  // namespace latent::hmm
