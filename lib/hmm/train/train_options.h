// What a caller asks of Baum-Welch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/forward_backward/sufficient_stats.h"
#include "lib/hmm/train/density_estimator.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

inline constexpr uint32_t kDefaultRestarts = 12;

// A choice among the parts of a model.
struct Parts {
  bool any() const { return start || transition || emission || variance; }

  bool start = false;
  bool transition = false;
  bool emission = false;  // Of a Gaussian, only the means.
  bool variance = false;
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
  // the one before it did. With 0 all the iterations run, which by default are 500. It is 0.01 by
  // default, and for under a million rows of measurements 1e-8 for each.
  std::optional<double> tolerance;
  uint64_t seed = 0;

  Parts drawn;  // Each start draws these anew, and takes only the others from an initial model.
  Parts fixed;  // These stay as they start.
  Pseudocounts pseudocounts;  // Each iteration adds them to what it expects.
  DensityPrior prior;         // The same for a density.
  double pseudocount = 0;     // If above 0, it stands for both, with one count for everything.
  std::optional<Covariance> covariance;  // By default as in the initial model, or else diagonal.

  // Gets the log-likelihood of the start that is kept, before its first iteration and after each.
  std::function<void(const std::vector<double>& history, bool has_converged)> on_kept;
  // Gets a TSV line for each iteration over all the data.
  formats::ByteSink report = [](std::string_view) {};
};

// Checks the options against the observations, and gives each its value. Throws as TrainBaumWelch.
TrainOptions Settled(const Observations& observations, TrainOptions options);

// Whether the pseudocounts would be the same if the states changed places.
bool TreatsStatesAlike(const TrainOptions& options);

}  // namespace latent::hmm
