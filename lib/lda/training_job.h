// The corpus, the options and the threads that either algorithm is given.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
#include "lib/lda/corpus.h"
#include "lib/lda/lent_tokens.h"
#include "lib/lda/options.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// The tokens of each term, on all ranks together.
std::vector<double> SumTermTotals(const Corpus& partition, parallel::Ranks& ranks);

struct TrainingJob {
  // Throws unless some rank has a document. The corpus's tokens are added to the counts of any
  // `base_model`, which has the same topics, and the corpus's first terms.
  TrainingJob(const Corpus& partition, const TrainOptions& given, data::Context& context,
              const formats::TopicModel* base_model = nullptr,
              parallel::Ranks& all_ranks = parallel::Alone());

  double tokens() const;
  // The weight of the heavier prior, in tokens.
  double PriorTokens(std::span<const float> alpha, double eta) const;
  // Whether the priors are heavy enough to make all topics identical.
  bool IsOutweighedBy(std::span<const float> alpha, double eta) const {
    return PriorTokens(alpha, eta) > 2 * tokens();
  }

  // Puts the largest topic first, unless an earlier model or a given alpha tells the topics apart
  // already. Seeded topics stay where they are. `counts` has a row for each term.
  void NumberBySize(std::span<float> counts, std::vector<float>& alpha) const;

  // Notes the bytes exchanged for each step, if there are other ranks.
  void NoteTraffic(uint64_t bytes_before, double steps, std::string_view step) const;

  parallel::ThreadPool& pool;
  data::Observer& observer;
  const io::Context& resources;
  parallel::Ranks& ranks;
  const Corpus& corpus;  // This rank's partition. The four figures below are of all ranks.
  const formats::TopicModel* base;
  uint64_t documents;
  double entries;
  std::vector<double> term_totals;
  // The weight of a typical token: 1 for counts, and the mean of the entries for lighter weights
  // such as tf-idf. The default priors are in this unit.
  double token_weight;
  TrainOptions options;     // The defaults are filled in.
  bool until_settled;       // Whether the length of training was left open.
  std::string fingerprint;  // Describes the options in a checkpoint.
  // The share of the documents that the first topics stand for; 0 for random ones.
  double start_share = 0;
  std::vector<LentTokens> seed_prior;  // For seeded and added topics, in their order.
  uint32_t seeded_topics = 0;
};

}  // namespace latent::lda
