// Trains hidden Markov models and finds the states of sequences, as hmm-train and hmm-viterbi do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "context.h"

namespace latent {

// An Hmm is immutable, so any number of threads may use it at once. Copies share the model. An Hmm
// that has been moved from may only be assigned to or destroyed.
class Hmm {
 public:
  using Sequence = std::vector<std::string>;

  // Sequences back to back, whose symbols are positions in Symbols(). The calls that take them
  // throw std::invalid_argument for a symbol out of range, or lengths that do not add up.
  struct Numbered {
    std::vector<std::uint32_t> symbols;
    std::vector<std::size_t> lengths;
  };

  // Sequences of measurements back to back, with a row for each step, in which NaN is missing. The
  // values outlive the call, which throws std::invalid_argument for any that the model cannot take.
  struct Measured {
    const double* values = nullptr;
    std::size_t rows = 0, columns = 0;
    std::vector<std::size_t> lengths;
  };

  // The "emission" object of a model's file. An array goes state after state.
  struct Density {
    std::string type;  // "gaussian", "poisson", "bernoulli", "likelihoods" or "log-likelihoods".
    std::size_t columns = 0;
    std::vector<std::string> names;  // Of the columns. Empty if they have only numbers.
    std::vector<double> means;       // Or the rates, or the probabilities.
    std::vector<double> variances;   // Or with `is_full`, the covariances.
    bool is_full = false;
    std::vector<double> priors;
  };

  // A number for each probability of a model. A matrix goes row after row.
  struct Tables {
    std::vector<double> start;
    std::vector<double> transition;  // From a row to a column.
    std::vector<double> emission;    // States by symbols.
  };

  struct Parameters {
    Tables probabilities;
    std::vector<std::string> states, symbols;  // Empty if they have only numbers.
    std::optional<Density> density;            // In place of the symbols and their emission.
    std::vector<std::string> labels;           // For each state, or empty.
  };

  struct Path {
    std::vector<std::size_t> states;  // For each symbol, a position in States().
    double log_probability;           // Of these states and the symbols together, to base e.
  };

  // The most probable state at each symbol on its own. Together they need not be a possible path.
  struct Posteriors {
    std::vector<std::size_t> states;
    std::vector<float> probabilities;  // Of those states.
    double log_likelihood;             // Of the symbols, over all paths.
  };

  struct Smoothed {
    std::vector<double> probabilities;  // Symbols by states.
    double log_likelihood;
  };

  struct Sample {
    std::vector<std::uint32_t> symbols, states;
    std::vector<double> values;  // Steps by columns, in place of the symbols.
  };

  // A choice among the three tables. Of a Gaussian, `emission` is only the means.
  struct Parts {
    bool start = false, transition = false, emission = false, variance = false;
  };

  // Statistics that no data gave. Each may be empty.
  struct DensityPrior {
    std::vector<double> weights, sums;    // Shaped like the means, which are their quotient.
    std::vector<double> scatter;          // Shaped like the variances.
    std::vector<double> scatter_weights;  // For each state.
  };

  // Each is the flag of hmm-train with its name, and has that default. Set `states` or `init`.
  struct TrainOptions {
    std::optional<std::size_t> states;
    const Hmm* init = nullptr;
    std::optional<std::uint32_t> restarts;
    std::optional<std::uint32_t> iterations;
    std::optional<double> tolerance;
    std::optional<std::uint64_t> seed;
    std::function<void(std::string_view lines)> report;

    // The rest have no flag.
    Parts drawn;          // Each start draws these anew, and takes only the others from `init`.
    Parts fixed;          // These stay as they start.
    Tables pseudocounts;  // Each iteration adds those that are not empty to its counts.
    // Gets the log-likelihood of the best start, before its first iteration and after each.
    std::function<void(const std::vector<double>& history, bool has_converged)> on_kept;

    // For measurements: --covariance, and what each iteration adds to its statistics.
    std::optional<std::string> covariance;
    DensityPrior prior;
  };

  // Loads any model that hmm-viterbi reads. Throws std::runtime_error, which names the file and the
  // cause.
  explicit Hmm(const std::string& path);
  // The same from the bytes of a file that is not compressed.
  static Hmm FromBytes(std::string_view bytes);
  // Throws std::runtime_error for whatever a model's file could not hold.
  static Hmm FromParameters(const Parameters& parameters);

  // Runs Baum-Welch. Throws std::invalid_argument for options out of range or a symbol that the
  // model cannot have, and std::runtime_error for sequences that no model can be fitted to.
  static Hmm Train(const std::vector<Sequence>& sequences, const TrainOptions& options,
                   Context& context);
  // This one needs `init`, which says what symbols there are.
  static Hmm TrainNumbered(const Numbered& sequences, const TrainOptions& options,
                           Context& context);
  // So does this one, for the type of its density. With every part `drawn`, no more is taken from
  // it.
  static Hmm TrainMeasured(const Measured& sequences, const TrainOptions& options,
                           Context& context);
  // Counts a tagger. Throws std::invalid_argument unless each word has a tag, and
  // std::runtime_error if there is no word, or a name that a model's file could not hold.
  static Hmm TrainTagger(const std::vector<Sequence>& words, const std::vector<Sequence>& tags);

  // The model as JSON. The file appears whole or not at all.
  std::string ToBytes() const;
  void Save(const std::string& path) const;

  // The names, in the model's order. Those of a model without names are "0", "1" and so on.
  std::vector<std::string> States() const;
  std::vector<std::string> Symbols() const;
  Parameters ToParameters() const;

  // An optimal path; ties go to the lowest state. A tagger from hmm-train takes any word. Throws
  // std::invalid_argument for a symbol that the model lacks, and std::domain_error if no path can
  // produce the sequence. A long sequence whose paths never meet may need a file in $TMPDIR, and
  // throws std::runtime_error if that fails.
  Path Decode(const Sequence& symbols) const;
  // The same for each of a batch, on the context's threads.
  std::vector<Path> Decode(const std::vector<Sequence>& batch, Context& context) const;
  // As hmm-viterbi --posterior. It throws as Decode does.
  std::vector<Posteriors> DecodePosteriors(const std::vector<Sequence>& batch,
                                           Context& context) const;

  // The answers for the sequences are back to back too, and their logarithms are summed.
  Path DecodeNumbered(const Numbered& sequences, Context& context) const;
  Posteriors DecodeNumberedPosteriors(const Numbered& sequences, Context& context) const;
  Smoothed Smooth(const Numbered& sequences, Context& context) const;
  // Minus infinity if a sequence is impossible, for which the three above throw as Decode does.
  double LogLikelihood(const Numbered& sequences, Context& context) const;

  // The same four for a model with a density.
  Path DecodeMeasured(const Measured& sequences, Context& context) const;
  Posteriors DecodeMeasuredPosteriors(const Measured& sequences, Context& context) const;
  Smoothed SmoothMeasured(const Measured& sequences, Context& context) const;
  double LogLikelihoodOfMeasured(const Measured& sequences, Context& context) const;

  // The first sequence of hmm-sample.
  Sample Draw(std::uint64_t length, std::uint64_t seed, Context& context) const;

 private:
  struct Impl;
  explicit Hmm(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
