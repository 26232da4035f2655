// Runs classifiers over labelled examples and keeps the score.
#pragma once

#include <optional>
#include <vector>

#include "lib/data/context.h"
#include "lib/fasttext/evaluate/mistakes.h"
#include "lib/fasttext/evaluate/scorecard.h"
#include "lib/fasttext/examples.h"
#include "lib/fasttext/predict/classifier.h"

namespace latent::fasttext {

// A gold label that the model lacks is a miss, and a line without labels is a negative example.
class Evaluation {
 public:
  struct Options {
    Query query;  // If it needs probabilities, the scorecard has curves.
    // As in fastText, an example counts only if it has a known label and an input row.
    bool exact = false;
    // If there are any, one for each label: what its printed score must reach to count.
    std::vector<double> thresholds;
    bool has_exact_scores = false;  // The digits that a filter decides by, which take longer.
    bool keeps_mistakes = false;    // The examples must then have their origins.
  };

  // The names outlive this, and include the labels of every classifier that is added.
  Evaluation(const LabelNames& names, Options options, data::Context& context);

  void Add(const Classifier& classifier, const ExampleSource& source);

  const LabelNames& names() const { return names_; }
  Scorecard& card() { return card_; }
  Mistakes& mistakes() { return mistakes_; }
  const Mistakes& mistakes() const { return mistakes_; }

 private:
  const LabelNames& names_;
  LabelIndex index_;
  Options options_;
  data::Context& context_;
  Scorecard card_;
  Mistakes mistakes_;
};

// The same, for one classifier.
Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source, const Query& query,
                   bool exact, data::Context& context);

}  // namespace latent::fasttext
