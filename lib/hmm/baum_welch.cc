#include "lib/hmm/baum_welch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "formats/text.h"
#include "lib/data/sequence_source.h"
#include "lib/hmm/forward_backward.h"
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
  bool forgets = true;  // Whether one pass has been enough so far.
};

class Trainer {
 public:
  Trainer(const SequenceStore& sequences, const TrainOptions& options, data::Observer& observer)
      : sequences_(sequences), options_(options), observer_(observer), pool_(options.threads) {}

  Fit Climb(HmmParameters model, uint32_t start) {
    for (Fit fit{.model = std::move(model), .start = start};; ++fit.iterations) {
      const Chain chain(fit.model);
      Counts counts(chain);
      Assess(Expect(chain, fit, counts), fit);
      if (fit.has_converged || fit.iterations == options_.iterations) return fit;
      counts.Reestimate(chain, fit.model);
    }
  }

 private:
  // Returns the log-likelihood.
  double Expect(const Chain& chain, Fit& fit, Counts& counts) {
    std::string detail = fmt::format("start {}, iteration {}", fit.start + 1, fit.iterations);
    if (fit.iterations > 0) detail += fmt::format(", log-likelihood {:.2f}", fit.likelihood);
    ForwardBackward engine(chain, ForwardBackward::Goal::kCounts, pool_, options_.temp_dir);
    Weight probability = 1;
    const auto consume = [&](const Block& block) {
      for (size_t i = 0; block.ends && i < block.lengths.size(); ++i) {
        if (block.probabilities[i] == 0) throw Impossible(engine, block.first_sequence + i);
        probability = probability * block.probabilities[i];
      }
      counts.Add(chain, *block.findings.counts);
      observer_.Advance({"training", visited_ += block.symbols.size(), "symbols", {}, detail});
    };
    fit.forgets = fit.forgets && engine.TryOnePass(sequences_, consume);
    if (!fit.forgets) {
      counts.Clear(chain);
      probability = 1;
      engine.Run(sequences_, consume);
    }
    return probability.Log();
  }

  void Assess(double likelihood, Fit& fit) const {
    std::string gain_text;
    if (fit.iterations > 0) {
      const double gain = likelihood - fit.likelihood;
      // Gains that are small but growing mean that it is leaving a plateau.
      const bool is_slowing = gain <= std::max(fit.gain, 0.0);
      fit.has_converged = options_.tolerance > 0 && gain < options_.tolerance && is_slowing;
      fit.gain = gain;
      gain_text = fmt::format("{:.6g}", gain);
    }
    fit.likelihood = likelihood;
    options_.report(fmt::format("{}\t{}\t{:.6f}\t{}\t{}\n", fit.start + 1, fit.iterations,
                                likelihood, gain_text, fit.has_converged ? "yes" : "no"));
  }

  data::DataError Impossible(const ForwardBackward& engine, size_t sequence) const {
    return data::SequenceError(
        sequences_.File(sequence), sequences_.Name(sequence),
        engine.FindObstacle(sequences_, sequence).index,
        "impossible: no path through the initial model produces this symbol here");
  }

  const SequenceStore& sequences_;
  const TrainOptions& options_;
  data::Observer& observer_;
  parallel::ThreadPool pool_;
  uint64_t visited_ = 0;
};

std::string Describe(const Fit& fit) {
  return fmt::format(
      "start {} {} after {} iterations: log-likelihood {:.6f}, of which the last gained {:.3g}",
      fit.start + 1, fit.has_converged ? "converged" : "had not converged", fit.iterations,
      fit.likelihood, fit.gain);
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
  if (!options.initial || options.starts > 1) {
    const double cells =
        static_cast<double>(options.states) * (options.states + observations.symbols.size());
    parallel::RequireMemory(cells * (80 + 16 * options.threads), "a dense model of so many states");
  }
  options.report("start\titeration\tlog_likelihood\tgain\tconverged\n");
  Trainer trainer(observations.sequences, options, observer);
  Fit best;
  for (uint32_t start = 0; start < options.starts; ++start) {
    const bool is_given = start == 0 && options.initial;
    Fit fit = trainer.Climb(is_given ? *options.initial : RandomStart(observations, options, start),
                            start);
    observer.Note(Describe(fit));
    if (start == 0 || fit.likelihood > best.likelihood) best = std::move(fit);
  }
  if (options.starts > 1) observer.Note(fmt::format("kept start {}", best.start + 1));
  WarnOfAbsentSymbols(observations, observer);
  if (!best.has_converged && options.tolerance > 0) {
    observer.Warn(Describe(best) + "; raise --iterations, or go on from this model with --init");
  }
  return std::move(best.model);
}

}  // namespace latent::hmm
