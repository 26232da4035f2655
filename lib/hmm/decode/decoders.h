// Finds the hidden states of a stream of sequences, in parallel across them and within each.
// docs/methods.md explains the methods.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "lib/data/context.h"
#include "lib/hmm/batch_source.h"
#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/viterbi/score_tables.h"

namespace latent::hmm {

// A model, and its tables. Each is built when it is first needed, so that a decoder can first see
// whether it fits in memory. Threads may share the model.
class Model {
 public:
  explicit Model(formats::HmmParameters parameters) : parameters_(std::move(parameters)) {}

  const formats::HmmParameters& parameters() const { return parameters_; }
  const ScoreTables& score_tables() const { return Built(scores_once_, score_tables_); }
  const ProbTables& prob_tables() const { return Built(probs_once_, prob_tables_); }

 private:
  template <class Tables>
  const Tables& Built(std::once_flag& once, std::optional<Tables>& tables) const {
    std::call_once(once, [&] { tables.emplace(parameters_); });
    return tables.value();
  }

  formats::HmmParameters parameters_;
  mutable std::once_flag scores_once_;
  mutable std::once_flag probs_once_;
  mutable std::optional<ScoreTables> score_tables_;
  mutable std::optional<ProbTables> prob_tables_;
};

struct DecodeOptions {
  size_t chunk_size = formats::kDefaultChunkSize;  // The most symbols that are decoded at a time.
  bool scores = false;      // Whether the writer gets any. A skipped sequence's are impossible.
  bool likelihoods = true;  // Without these, DecodePaths gives only path scores, and saves a pass.
  std::function<void()> flush = [] {};  // Called when the writer has all that is ready.
};

// Writes an optimal path for each sequence, in order, but does not Finish the writer. Where paths
// tie, the lowest state wins, deciding from the last symbol backwards.
void DecodePaths(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                 const DecodeOptions& options, data::Context& context);

// As DecodePaths, but each state is chosen on its own, so together they need not be a possible
// path, and they have no path score. Nothing of a sequence is written before its end has been read.
void DecodePosteriors(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                      const DecodeOptions& options, data::Context& context);

}  // namespace latent::hmm
