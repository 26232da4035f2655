// How often each probability of a model is expected to have been used: the result of an E-step.
#pragma once

#include <optional>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "lib/hmm/density/moments.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/simd/aligned_array.h"

namespace latent::hmm {

// Counts that no data gave, each shaped like its part of a model, row after row, or empty.
struct Pseudocounts {
  std::vector<double> start;
  std::vector<double> transition;
  std::vector<double> emission;
};

struct SufficientStats {
  // A probability that is not zero is kept at least this. Left alone it would fall for ever, to no
  // effect but that it takes the arithmetic out of the range of doubles.
  static constexpr double kMinProbability = 1e-50;

  explicit SufficientStats(const ProbTables& tables);

  void Add(const ProbTables& tables, const SufficientStats& other);
  // What the model makes impossible gets none.
  void Add(const ProbTables& tables, const Pseudocounts& pseudocounts);
  void Clear(const ProbTables& tables);

  // Sets `model`, which the tables were made from, to the probabilities that the counts make most
  // likely. A row without any counts stays as it is, and so does a density.
  void MStep(const ProbTables& tables, formats::HmmParameters& model) const;

  Moments MomentsOf(const ProbTables& tables) const;  // They have a density.

  std::vector<double> starts;
  simd::AlignedArray<double> transitions;  // Like the cells of ProbTables::successors.
  simd::AlignedArray<double> emissions;    // Like the cells of ProbTables::emitters.
  std::vector<char> is_seen;  // For each symbol. Spares Add and Clear most of a large vocabulary.
  std::optional<Moments> moments;  // In place of those two, if the tables evaluate frames.
};

}  // namespace latent::hmm
