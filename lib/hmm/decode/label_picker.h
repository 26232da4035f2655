// Turns the probabilities of states into what a writer takes.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "lib/hmm/decode/decoders.h"

namespace latent::hmm {

class LabelPicker {
 public:
  LabelPicker(const Model& model, const DecodeOptions& options)
      : states_(model.parameters().states.size()),
        label_of_state_(options.uses_labels ? model.label_of_state() : std::span<const State>()),
        keeps_all_(options.all_probabilities),
        sums_(options.uses_labels ? model.labels().size() : states_) {}

  // Whether the best state and its probability are not enough.
  bool needs_all_states() const { return keeps_all_ || !label_of_state_.empty(); }
  size_t confidences_per_frame() const { return keeps_all_ ? sums_.size() : 1; }

  // Takes frames by states, and replaces the two results.
  void Pick(std::span<const double> probabilities) {
    best.clear();
    confidences.clear();
    for (size_t first = 0; first < probabilities.size(); first += states_) {
      std::span<const double> row = probabilities.subspan(first, states_);
      if (!label_of_state_.empty()) {
        std::ranges::fill(sums_, 0);
        for (State state = 0; state < states_; ++state) sums_[label_of_state_[state]] += row[state];
        row = sums_;
      }
      const auto highest = std::ranges::max_element(row);
      best.push_back(highest - row.begin());
      confidences.insert(confidences.end(), keeps_all_ ? row.begin() : highest,
                         keeps_all_ ? row.end() : highest + 1);
    }
  }

  std::vector<State> best;
  std::vector<float> confidences;

 private:
  size_t states_;
  std::span<const State> label_of_state_;
  bool keeps_all_;
  std::vector<double> sums_;
};

}  // namespace latent::hmm
