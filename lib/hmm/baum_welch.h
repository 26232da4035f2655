// Fits a model to sequences whose states are unknown, by expectation maximisation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/observations.h"

namespace latent::hmm {

struct TrainOptions {
  size_t states = 0;
  std::optional<formats::HmmParameters> initial;  // The first start. Others are random.
  uint32_t restarts = 1;
  uint32_t iterations = 500;
  // A start has converged once an iteration gains less log-likelihood than this, and no more than
  // the one before it did. With 0, all the iterations run.
  double tolerance = 0.01;
  uint64_t seed = 0;

  // These do not change the result.
  int threads = 1;
  std::string temp_dir;
  formats::ByteSink report = [](std::string_view) {};  // Gets a TSV line for each iteration.
};

// Returns the most likely of the models that the starts lead to, and warns if that one had not
// converged. A sequence that the initial model cannot produce is a DataError.
formats::HmmParameters TrainBaumWelch(const Observations& observations, const TrainOptions& options,
                                      data::Observer& observer);

}  // namespace latent::hmm
