// Fits a model to sequences whose states are unknown, by expectation maximisation (EM).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"
#include "lib/data/observer.h"
#include "lib/hmm/train/observations.h"

namespace latent::hmm {

inline constexpr uint32_t kDefaultRestarts = 12;

struct TrainOptions {
  size_t states = 0;  // Not used with an initial model.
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

  // These do not change the result.
  int threads = 1;
  std::string temp_dir;
  // Gets a TSV line for each iteration over all the data.
  formats::ByteSink report = [](std::string_view) {};
};

// Returns the most likely of the models that the starts lead to. A sequence that the initial model
// cannot produce is a DataError.
formats::HmmParameters TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                                      data::Observer& observer);

}  // namespace latent::hmm
