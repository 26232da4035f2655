// Fits a model to sequences whose states are unknown, by expectation maximisation (EM).
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"
#include "lib/data/context.h"
#include "lib/hmm/forward_backward/sufficient_stats.h"
#include "lib/hmm/sequence_store.h"

namespace latent::hmm {

// The sequences that a model is trained on, read once and kept.
struct Observations {
  // `alphabet` is that of the source, which may add to it. Messages call all the sequences `name`.
  Observations(BatchSource& source, const formats::Alphabet& alphabet, std::string name,
               data::Context& context);

  bool has_symbols() const { return std::ranges::any_of(frequencies, std::identity()); }

  std::string input;
  formats::Alphabet symbols;
  std::vector<uint64_t> frequencies;  // Of each symbol.
  SequenceStore sequences;
};

inline constexpr uint32_t kDefaultRestarts = 12;

// A choice among the three parts of a model.
struct Parts {
  bool any() const { return start || transition || emission; }
  bool all() const { return start && transition && emission; }

  bool start = false;
  bool transition = false;
  bool emission = false;
};

struct TrainOptions {
  size_t states = 0;  // With an initial model, 0 or its own number.
  // The first start, which the others perturb. The result has its names and exactly its zeros.
  std::optional<formats::HmmParameters> init;
  // The starts in all. With 0 there are kDefaultRestarts short runs, or only the one from the
  // initial model if that separates its states.
  uint32_t restarts = 0;
  // The most for each start. With 0, the best start goes on until it has converged, and random
  // starts use momentum.
  uint32_t iterations = 0;
  // A start has converged once an iteration gains less log-likelihood than this, and no more than
  // the one before it did. With 0 all the iterations run, which by default are 500.
  double tolerance = 0.01;
  uint64_t seed = 0;

  Parts drawn;  // Each start draws these anew, and takes only the others from an initial model.
  Parts fixed;  // These stay as they start.
  Pseudocounts pseudocounts;  // Each iteration adds them to what it expects.

  // Gets the log-likelihood of the start that is kept, before its first iteration and after each.
  std::function<void(const std::vector<double>& history, bool has_converged)> on_kept;
  // Gets a TSV line for each iteration over all the data.
  formats::ByteSink report = [](std::string_view) {};
};

// Returns the most likely of the models that the starts lead to. An initial model must have the
// symbols of the observations. Options out of range are an OptionError. Observations without a
// transition, and a sequence that the initial model cannot produce, are DataErrors.
formats::HmmParameters TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                                      data::Context& context);

}  // namespace latent::hmm
