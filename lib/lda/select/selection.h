// Compares numbers of topics by experiment.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lib/data/context.h"
#include "lib/lda/evaluate/term_sequences.h"
#include "lib/lda/options.h"
#include "lib/lda/term_map.h"

namespace latent::lda {

// Each seed holds out another of so many parts of the documents.
inline constexpr uint32_t kFolds = 10;

struct SelectionOptions {
  std::vector<uint32_t> topics = {5, 10, 20, 30, 50};  // Distinct, and rising.
  uint32_t seeds = 3;  // From that of `training` on; at most kFolds.
  uint32_t top = 20;   // The words of a topic that coherence and diversity look at.
  TrainOptions training;
};

// The means over the seeds.
struct Candidate {
  uint32_t topics = 0;
  double perplexity = 0;
  std::optional<double> c_v;  // These two need a topic with two words.
  std::optional<double> npmi;
  double diversity = 0;
  std::optional<double> stability;  // The Agreement of two seeds on ten top words.
};

// `sequences` has the same documents as the corpus. The result is the same at any thread count.
std::vector<Candidate> CompareTopicCounts(const NamedCorpus& corpus, const TermSequences& sequences,
                                          const SelectionOptions& options, data::Context& context);

// The one with the fewest topics whose perplexity is within 1% of the lowest.
const Candidate& Preferred(std::span<const Candidate> candidates);

}  // namespace latent::lda
