#include "lib/hmm/train/baum_welch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "formats/limits.h"
#include "lib/hmm/forward_backward/forward_backward.h"
#include "lib/hmm/train/starts.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using formats::Distribution;
using formats::HmmParameters;

// The iterations after which starts are compared.
constexpr uint32_t kShortRun = 20;
constexpr uint32_t kLongRun = 500;

size_t StatesOf(const TrainOptions& options) {
  return options.init ? options.init->states.size() : options.states;
}

struct Fit {
  HmmParameters model;
  uint32_t start = 0;
  uint32_t iterations = 0;
  std::optional<double> likelihood;  // The logarithm, under this very model.
  double gain = 0;                   // By the last iteration.
  bool has_converged = false;
  std::vector<double> history;  // Of the likelihood.
};

void CopyParts(const HmmParameters& from, Parts parts, HmmParameters& to) {
  if (parts.start) to.start = from.start;
  if (parts.transition) to.transition = from.transition;
  if (parts.emission) to.emission = from.emission;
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
    combine(model.emission[state], other.emission[state], true);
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

// Stretches from all over `sequences`, about `symbols` in all, each as a sequence of its own.
SequenceStore Subsample(const SequenceStore& sequences, uint64_t symbols,
                        const std::string& temp_dir) {
  constexpr size_t kStretch = 16 << 10;
  constexpr size_t kBytesInMemory = 16 << 20;
  const double fraction = static_cast<double>(symbols) / sequences.symbols();
  SequenceStore sample(kBytesInMemory, temp_dir);
  std::vector<Symbol> values;
  for (SequenceStore::Slice slice; sequences.CutNext(kStretch, slice);) {
    if (sample.symbols() > fraction * slice.start) continue;
    for (uint64_t start = slice.start; const size_t length : slice.lengths) {
      sequences.Read(std::exchange(start, start + length), length, values);
      sample.Add("", {.size = length}, values);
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
        is_all_drawn_(!options.init || options.drawn.all()),
        has_momentum_(is_all_drawn_ && options.iterations == 0 && options.tolerance > 0),
        max_iterations_(options.iterations > 0  ? options.iterations
                        : options.tolerance > 0 ? UINT32_MAX
                                                : kLongRun) {}

  // The short runs of the default take a subsample of long input.
  HmmParameters FromScratch() {
    constexpr uint64_t kMinSubsample = 256 << 10;
    constexpr double kPriorWeight = 1e-3;
    const size_t states = StatesOf(options_);
    const double cells = static_cast<double>(states) * (states + observations_.symbols.size());
    parallel::RequireMemory(cells * (112 + 16 * context_.threads),
                            "a dense model of so many states");
    // With pseudocounts, a symbol that never occurs must be possible too.
    std::vector<uint64_t> frequencies = observations_.frequencies;
    if (!options_.pseudocounts.emission.empty()) std::ranges::replace(frequencies, 0, 1);
    HmmParameters flat = FlatModel(observations_.symbols, frequencies, states);
    if (options_.init) flat.states = options_.init->states;
    std::optional<SequenceStore> sample;
    if (is_all_drawn_ && options_.restarts == 0 && all_.symbols() > 2 * kMinSubsample) {
      sample = Subsample(all_, std::max(kMinSubsample, all_.symbols() / 64), context_.temp_dir);
    }

    Fit best;
    for (uint32_t start = 0; start < Restarts(); ++start) {
      Fit fit{Perturbed(flat, std::vector(states, true), options_.seed, start), start};
      if (const Parts drawn = options_.drawn; options_.init)
        CopyParts(*options_.init, {!drawn.start, !drawn.transition, !drawn.emission}, fit.model);
      Run(fit, sample ? *sample : all_, TrialIterations(sample ? *sample : all_));
      if (fit.likelihood > best.likelihood) best = std::move(fit);
    }
    if (sample) {
      Run(best, *sample, max_iterations_);
      // What the subsample lacks must become possible again.
      best = {std::move(best.model), best.start};
      Combine(best.model, flat, [](double fitted, Distribution::Entry prior, bool) {
        return fitted + kPriorWeight * prior.probability;
      });
    }
    Run(best, all_, max_iterations_);
    return Keep(std::move(best));
  }

  HmmParameters FromModel(const HmmParameters& initial) {
    Fit best{initial};
    Run(best, all_, max_iterations_);
    const std::vector<bool> twins =
        FindTwins(initial, best.model, best.has_converged ? 0.01 : 1e-9);
    const bool has_twins = std::ranges::find(twins, true) != twins.end();
    if (has_twins || options_.restarts > 1) Challenge(best, initial, twins);

    // All that was possible stays so. A symbol that never occurs keeps less than if it had once.
    Combine(best.model, initial, [&](double fitted, Distribution::Entry prior, bool is_emission) {
      const bool is_absent = is_emission && observations_.frequencies[prior.index] == 0;
      return is_absent && fitted == 0 ? prior.probability / (all_.symbols() + 1) : fitted;
    });
    return Keep(std::move(best));
  }

 private:
  // Replaces `given` if a perturbed start ends more likely, with states that keep their meaning.
  void Challenge(Fit& given, const HmmParameters& initial, const std::vector<bool>& twins) {
    const size_t swaps = CountSwaps(initial, given.model);
    const auto beats = [&](const Fit& fit, const Fit& other) {
      return fit.likelihood > other.likelihood && CountSwaps(initial, fit.model) <= swaps;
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
    const double states = StatesOf(options_);
    const double cheap = kCheapCells / (sequences.symbols() * (states * states + 16));
    return std::min<uint32_t>(max_iterations_, std::clamp<double>(cheap, kShortRun, kLongRun));
  }

  // Goes on from where `fit` stopped, until it has converged or has had so many iterations.
  void Run(Fit& fit, const SequenceStore& sequences, uint32_t iterations) {
    const auto is_done = [&] { return fit.has_converged || fit.iterations >= iterations; };
    if (is_done()) return;
    ProbTables tables(fit.model);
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
        context_.observer().Advance({phase, visited, "symbols", {}, detail});
      };
      const auto consume = [&](const Block& block) {
        for (size_t i = 0; block.ends && i < block.lengths.size(); ++i) {
          if (block.probabilities[i] == 0) Refuse(forward_backward, block.first_sequence + i);
          probability = probability * block.probabilities[i];
        }
        stats.Add(tables, *block.posteriors.counts);
        visited += block.symbols.size();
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
      CopyParts(held, options_.fixed, fit.model);
      if (has_momentum_ && fit.iterations >= kShortRun) AddMomentum(fit.model, plain, streak++);
      tables.Update(fit.model);
      double likelihood = e_step();
      if (streak > 1 && likelihood < fit.likelihood.value() + options_.tolerance) {
        streak = 0;
        tables.Update(fit.model = plain);
        likelihood = e_step();
      }
      ++fit.iterations;
      Assess(fit, likelihood, is_reported);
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
      fit.has_converged = options_.tolerance > 0 && gain < options_.tolerance && is_slowing;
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
    throw all_.Place(sequence, forward_backward.FindObstacle(all_, sequence).index)
        .Error("impossible: no path through the initial model produces this symbol here");
  }

  HmmParameters Keep(Fit fit) const {
    context_.observer().Note(fmt::format("kept start {}", fit.start + 1));
    if (options_.on_kept) options_.on_kept(fit.history, fit.has_converged);
    return std::move(fit.model);
  }

  const Observations& observations_;
  const SequenceStore& all_;
  const TrainOptions& options_;
  data::Context& context_;
  bool is_all_drawn_;
  bool has_momentum_;  // Otherwise each iteration is the textbook's, and hmmlearn's.
  uint32_t max_iterations_;
};

void Check(const Observations& observations, const TrainOptions& options) {
  const size_t states = StatesOf(options);
  if (states == 0 || states > formats::kMaxStates)
    throw formats::OptionError(fmt::format("states must be from 1 to {}", formats::kMaxStates));
  if (options.states != 0 && options.states != states)
    throw formats::OptionError(fmt::format("the initial model has {} states", states));
  if (!(options.tolerance >= 0)) throw formats::OptionError("tolerance must be at least 0");
  const auto require_shape = [](const std::vector<double>& counts, size_t cells) {
    const auto is_finite = [](double count) { return std::isfinite(count); };
    if (counts.empty() || (counts.size() == cells && std::ranges::all_of(counts, is_finite)))
      return;
    throw formats::OptionError("pseudocounts must be finite, and have the shape of their part");
  };
  require_shape(options.pseudocounts.start, states);
  require_shape(options.pseudocounts.transition, states * states);
  require_shape(options.pseudocounts.emission, states * observations.symbols.size());
  if (!observations.has_symbols())
    throw data::DataError(observations.input, "there are no symbols to train on");
  for (size_t i = 0; i < observations.sequences.size(); ++i) {
    if (observations.sequences.Length(i) > 1) return;
  }
  throw data::DataError(observations.input,
                        "no sequence has two symbols, so no transition can be learnt",
                        "see --separator, --tokens and --per file");
}

}  // namespace

Observations::Observations(BatchSource& source, const formats::Alphabet& alphabet, std::string name,
                           data::Context& context)
    : input(std::move(name)), sequences(/*memory_limit=*/256 << 20, context.temp_dir) {
  for (SequenceBatch batch; source.Next(batch, /*capacity=*/64 << 10);) {
    frequencies.resize(alphabet.size() + 1);  // The last is that of missing symbols.
    for (const Symbol symbol : batch.values) ++frequencies[symbol];
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> values) {
      sequences.Add(batch.input, piece, values);
    });
    context.observer().Advance({"reading", sequences.symbols(), "symbols", batch.fraction});
  }
  symbols = alphabet;
  frequencies.resize(symbols.size());
}

HmmParameters TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                             data::Context& context) {
  Check(observations, options);
  options.report("start\titeration\tlog_likelihood\tgain\tconverged\n");
  Trainer trainer(observations, options, context);
  return options.init && !options.drawn.any() ? trainer.FromModel(*options.init)
                                              : trainer.FromScratch();
}

}  // namespace latent::hmm
