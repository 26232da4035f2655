#include "lib/hmm/baum_welch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "formats/text.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/forward_backward/forward_backward.h"
#include "lib/parallel/resources.h"
#include "lib/simd/random.h"

namespace latent::hmm {
namespace {

using formats::HmmParameters;

// Multiplies each weight by an exponential variate, and rescales them to sum to `total`.
std::vector<double> Perturb(std::vector<double> weights, double total, simd::Random& random) {
  double sum = 0;
  for (double& weight : weights) sum += weight *= -std::log((random.Uniform() + 0x1p-25));
  for (double& weight : weights) weight *= total / sum;
  return weights;
}

// Every other start favours staying in a state: it finds long segments sooner, and misses
// states that take turns.
HmmParameters RandomStart(const Observations& observations, const TrainOptions& options,
                          uint32_t start) {
  const double stay = start % 2 == 0 ? 0.5 : 0;
  simd::Random random = simd::Random(options.seed).Fork(start);
  const std::vector<double> even(options.states, 1.0 / options.states);
  const std::vector<double> frequencies(observations.frequencies.begin(),
                                        observations.frequencies.end());
  HmmParameters model{.states = options.initial ? options.initial->states
                                                : formats::Alphabet::Numbers(options.states),
                      .symbols = observations.symbols,
                      .start = even};
  for (State state = 0; state < options.states; ++state) {
    std::vector<double> moves = Perturb(even, 1 - stay, random);
    moves[state] += stay;
    model.transition.emplace_back(moves);
    model.emission.emplace_back(Perturb(frequencies, 1, random));
  }
  return model;
}

struct Fit {
  HmmParameters model;
  uint32_t start = 0;
  uint32_t iterations = 0;
  double likelihood = 0;  // The logarithm, under this very model.
  double gain = 0;        // By the last iteration.
  bool has_converged = false;
};

// Iterates from one start.
class EmRun {
 public:
  EmRun(Fit& fit, const SequenceStore& sequences, const TrainOptions& options,
        parallel::ThreadPool& pool, data::Observer& observer)
      : fit_(fit),
        sequences_(sequences),
        options_(options),
        observer_(observer),
        tables_(fit.model),
        counts_(tables_),
        forward_backward_(tables_, ForwardBackward::Goal::kCounts, pool, options.temp_dir) {}

  void Run() {
    for (;; ++fit_.iterations) {
      Assess(EStep());
      if (fit_.has_converged || fit_.iterations == options_.iterations) return;
      counts_.MStep(tables_, fit_.model);
      tables_.Update(fit_.model);
    }
  }

 private:
  // Fills the counts, and returns the log-likelihood.
  double EStep() {
    const std::string phase = fmt::format("start {}", fit_.start + 1);
    const std::string detail =
        fit_.iterations == 0
            ? ""
            : fmt::format("iteration {}, log-likelihood {:.2f}", fit_.iterations, fit_.likelihood);
    ExtendedFloat probability = 1;
    const auto consume = [&](const Block& block) {
      for (size_t i = 0; block.ends && i < block.lengths.size(); ++i) {
        if (block.probabilities[i] == 0) throw Impossible(block.first_sequence + i);
        probability = probability * block.probabilities[i];
      }
      counts_.Add(tables_, *block.posteriors.counts);
      observer_.Advance({phase, visited_ += block.symbols.size(), "symbols", {}, detail});
    };
    counts_.Clear(tables_);
    one_pass_is_enough_ = one_pass_is_enough_ && forward_backward_.TryOnePass(sequences_, consume);
    if (!one_pass_is_enough_) {
      counts_.Clear(tables_);
      probability = 1;
      forward_backward_.Run(sequences_, consume);
    }
    return probability.Log();
  }

  void Assess(double likelihood) {
    std::string gain_text;
    if (fit_.iterations > 0) {
      const double gain = likelihood - fit_.likelihood;
      // Gains that are small but growing mean that it is leaving a plateau.
      const bool is_slowing = gain <= std::max(fit_.gain, 0.0);
      fit_.has_converged = options_.tolerance > 0 && gain < options_.tolerance && is_slowing;
      fit_.gain = gain;
      gain_text = fmt::format("{:.6g}", gain);
    }
    fit_.likelihood = likelihood;
    options_.report(fmt::format("{}\t{}\t{:.6f}\t{}\t{}\n", fit_.start + 1, fit_.iterations,
                                likelihood, gain_text, fit_.has_converged ? "yes" : "no"));
  }

  data::DataError Impossible(size_t sequence) const {
    return SequenceError(sequences_.File(sequence), sequences_.Name(sequence),
                         forward_backward_.FindObstacle(sequences_, sequence).index,
                         "impossible: no path through the initial model produces this symbol here");
  }

  Fit& fit_;
  const SequenceStore& sequences_;
  const TrainOptions& options_;
  data::Observer& observer_;
  ProbTables tables_;
  SufficientStats counts_;
  ForwardBackward forward_backward_;
  bool one_pass_is_enough_ = true;
  uint64_t visited_ = 0;
};

std::string Describe(const Fit& fit) {
  return fmt::format(
      "start {} {} at iteration {}, which raised the log-likelihood by {:.3g} to {:.6f}",
      fit.start + 1, fit.has_converged ? "converged" : "had not converged", fit.iterations,
      fit.gain, fit.likelihood);
}

void WarnOfAbsentSymbols(const Observations& observations, data::Observer& observer) {
  const std::vector<uint64_t>& frequencies = observations.frequencies;
  const auto first = std::ranges::find(frequencies, 0);
  if (first == frequencies.end()) return;
  observer.Warn(
      fmt::format("the symbol {} never occurs, and so becomes impossible (such symbols: {})",
                  formats::Quote(observations.symbols[first - frequencies.begin()]),
                  std::ranges::count(frequencies, 0)));
}

}  // namespace

HmmParameters TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                             data::Observer& observer) {
  if (!options.initial || options.restarts > 1) {
    const double cells =
        static_cast<double>(options.states) * (options.states + observations.symbols.size());
    parallel::RequireMemory(cells * (80 + 16 * options.threads), "a dense model of so many states");
  }
  options.report("start\titeration\tlog_likelihood\tgain\tconverged\n");
  parallel::ThreadPool pool(options.threads);
  Fit best;
  for (uint32_t start = 0; start < options.restarts; ++start) {
    const bool is_given = start == 0 && options.initial;
    Fit fit{is_given ? *options.initial : RandomStart(observations, options, start), start};
    EmRun(fit, observations.sequences, options, pool, observer).Run();
    observer.Note(Describe(fit));
    if (start == 0 || fit.likelihood > best.likelihood) best = std::move(fit);
  }
  if (options.restarts > 1) observer.Note(fmt::format("kept start {}", best.start + 1));
  WarnOfAbsentSymbols(observations, observer);
  if (!best.has_converged && options.tolerance > 0) {
    observer.Warn(Describe(best) + "; raise --iterations, or go on from this model with --init");
  }
  return std::move(best.model);
}

}  // namespace latent::hmm
