#include "lib/fasttext/predict/explainer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace latent::fasttext {
namespace {

// Calls visit(feature, row) for each row of the text.
template <class Visit>
void ForEachFeature(const Features& features, std::string_view text, const Visit& visit) {
  std::vector<std::string_view> words;
  std::vector<uint32_t> hashes;
  const auto add = [&](const Token& token) {
    const Features::Entry entry = features.Find(token);
    if (entry.is_label) return;
    words.push_back(token.text);
    hashes.push_back(HashText(token.text));
    if (entry.known()) visit(token.text, entry.id);
    features.SpellSubwords(token.text, [&](std::string_view ngram, uint32_t row) {
      const bool opens = ngram.starts_with('<');
      const bool closes = ngram.ends_with('>');
      ngram.remove_prefix(opens ? 1 : 0);
      ngram.remove_suffix(closes ? 1 : 0);
      visit(fmt::format("{}{}{}", opens ? "" : "*", ngram, closes ? "" : "*"), row);
    });
  };
  ForEachWord(text, add);
  add(Token(kEndOfLine));
  features.SpellWordNgrams(hashes, [&](size_t first, size_t count, uint32_t row) {
    visit(fmt::to_string(fmt::join(std::span(words).subspan(first, count), "+")), row);
  });
}

}  // namespace

Explainer::Explainer(const Classifier& classifier)
    : classifier_(classifier), output_(classifier.model().parts().output) {
  const formats::FastTextModel& model = classifier.model().parts();
  if (model.settings.loss == formats::Loss::kHierarchical) tree_.emplace(model.labels);
}

std::vector<Contribution> Explainer::Explain(std::string_view text, uint32_t label,
                                             size_t count) const {
  const InputRows& input = classifier_.input();
  const std::vector<double> gradient =
      Gradient(EncodeInDouble(classifier_.features(), input, text), label);
  formats::StringTable names;
  std::vector<double> sums;
  std::vector<float> values(input.dim());
  size_t rows = 0;
  ForEachFeature(classifier_.features(), text, [&](std::string_view feature, uint32_t row) {
    ++rows;
    input.Read(row, values);
    const uint32_t id = names.Add(feature);
    sums.resize(names.size());
    sums[id] += std::transform_reduce(values.begin(), values.end(), gradient.begin(), 0.0);
  });

  std::vector<uint32_t> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t id) { return std::abs(sums[id]); });
  std::vector<Contribution> heaviest;
  for (const uint32_t id : std::span(order).first(std::min(count, order.size())))
    heaviest.push_back({std::string(names[id]), sums[id] / rows});
  return heaviest;
}

std::vector<double> Explainer::Gradient(std::span<const double> hidden, uint32_t label) const {
  const std::vector<Term> terms = tree_                       ? TreeTerms(*tree_, hidden, label)
                                  : classifier_.sums_to_one() ? SoftmaxTerms(hidden, label)
                                                              : std::vector<Term>{{label, 1}};
  std::vector<double> gradient(hidden.size());
  for (const auto& [row, factor] : terms) {
    const double scaled = factor * output_.scales()[row];
    for (size_t j = 0; j < gradient.size(); ++j) gradient[j] += scaled * output_[row][j];
  }
  return gradient;
}

// The label's row, less those of its rivals in proportion to their probabilities.
std::vector<Explainer::Term> Explainer::SoftmaxTerms(std::span<const double> hidden,
                                                     uint32_t label) const {
  std::vector<Term> terms;
  double best = -INFINITY;
  for (uint32_t row = 0; row < output_.size(); ++row) {
    if (row != label)
      best = std::max(best, terms.emplace_back(Term{row, Score(row, hidden)}).factor);
  }
  double total = 0;
  for (Term& term : terms) total += term.factor = std::exp(term.factor - best);
  for (Term& term : terms) term.factor /= -total;
  terms.push_back({label, 1});
  return terms;
}

// The rows on the way to the label, in proportion to the chance of a wrong turn at each.
std::vector<Explainer::Term> Explainer::TreeTerms(const HuffmanTree& tree,
                                                  std::span<const double> hidden,
                                                  uint32_t label) const {
  constexpr double kLargestScore = 700;  // Whose exponential is still a number.
  std::vector<Term> terms;
  double log_prob = 0;
  for (uint32_t node = label; node != tree.root(); node = tree.Parent(node)) {
    const uint32_t row = tree.Row(tree.Parent(node));
    const double sign = tree.Children(tree.Parent(node))[1] == node ? 1 : -1;
    const double wrong = 1 / (1 + std::exp(std::min(sign * Score(row, hidden), kLargestScore)));
    log_prob += std::log1p(-wrong);
    terms.push_back({row, sign * wrong});
  }
  for (Term& term : terms) term.factor /= -std::expm1(log_prob);
  return terms;
}

double Explainer::Score(uint32_t row, std::span<const double> hidden) const {
  return output_.scales()[row] *
         std::transform_reduce(hidden.begin(), hidden.end(), output_[row], 0.0);
}

}  // namespace latent::fasttext
