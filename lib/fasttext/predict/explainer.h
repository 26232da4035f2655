// Why a text got a label: what each of its words and n-grams adds to the label's log-odds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/predict/classifier.h"

namespace latent::fasttext {

struct Contribution {
  // A word, some words with + between them, or a part of a word with * for each missing end.
  std::string feature;
  double weight;  // Of all its occurrences. Negative if it speaks against the label.
};

// A weight is the feature's part of the hidden vector times the gradient of the log-odds there. So
// with two labels, and under ova and ns, the weights add up to the log-odds. Threads share one.
class Explainer {
 public:
  // The classifier outlives this.
  explicit Explainer(const Classifier& classifier);

  // The `count` heaviest, for or against, heaviest first.
  std::vector<Contribution> Explain(std::string_view text, uint32_t label, size_t count) const;

 private:
  struct Term {
    uint32_t row;  // Of the output.
    double factor;
  };

  std::vector<double> Gradient(std::span<const double> hidden, uint32_t label) const;
  std::vector<Term> SoftmaxTerms(std::span<const double> hidden, uint32_t label) const;
  std::vector<Term> TreeTerms(const HuffmanTree& tree, std::span<const double> hidden,
                              uint32_t label) const;
  double Score(uint32_t row, std::span<const double> hidden) const;

  const Classifier& classifier_;
  OutputRows output_;
  std::optional<HuffmanTree> tree_;
};

}  // namespace latent::fasttext
