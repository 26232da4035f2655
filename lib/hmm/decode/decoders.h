// Finds the hidden states of a stream of sequences, in parallel across them and within each.
// docs/methods.md explains the methods.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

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
  explicit Model(formats::HmmParameters parameters) : parameters_(std::move(parameters)) {
    for (const std::string& label : parameters_.labels)
      label_of_state_.push_back(labels_.Add(label));
  }

  const formats::HmmParameters& parameters() const { return parameters_; }
  // Without labels of its own, a model's are its states, and `label_of_state` is empty.
  const formats::Alphabet& labels() const {
    return labels_.size() > 0 ? labels_ : parameters_.states;
  }
  std::span<const State> label_of_state() const { return label_of_state_; }
  size_t width() const {  // Of a frame.
    return parameters_.density ? parameters_.density->columns.size() * kWordsPerValue : 1;
  }

  const ScoreTables& score_tables() const { return Built(scores_once_, score_tables_); }
  const ProbTables& prob_tables() const { return Built(probs_once_, prob_tables_); }

 private:
  template <class Tables>
  const Tables& Built(std::once_flag& once, std::optional<Tables>& tables) const {
    std::call_once(once, [&] { tables.emplace(parameters_); });
    return tables.value();
  }

  formats::HmmParameters parameters_;
  formats::Alphabet labels_;
  std::vector<State> label_of_state_;
  mutable std::once_flag scores_once_;
  mutable std::once_flag probs_once_;
  mutable std::optional<ScoreTables> score_tables_;
  mutable std::optional<ProbTables> prob_tables_;
};

struct DecodeOptions {
  size_t chunk_size = formats::kDefaultChunkSize;  // The most symbols that are decoded at a time.
  bool scores = false;       // Whether the writer gets any. A skipped sequence's are impossible.
  bool likelihoods = true;   // Without these, DecodePaths gives only path scores, and saves a pass.
  bool uses_labels = false;  // Whether the writer gets the model's labels in place of its states.
  // For the decoders with confidences: whether the writer gets every state's, and whether with the
  // smoothed ones it gets the states of the best path.
  bool all_probabilities = false;
  bool best_path = false;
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

// As DecodePosteriors, but given only the frames up to each. So what has been written never
// changes, even if its sequence is skipped further on.
void DecodeFiltered(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                    const DecodeOptions& options, data::Context& context);

}  // namespace latent::hmm
