#include "lib/fasttext/evaluate/evaluate.h"

#include <algorithm>
#include <set>

#include "formats/text.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {
namespace {

struct Example {
  std::vector<uint32_t> gold;
  std::set<std::string> unknown_gold;
  std::vector<Prediction> predictions;
};

struct Job {
  std::vector<std::string_view> texts;
  std::vector<Example> examples;  // One for each text.
};

void FindExamples(Job& job, std::string_view lines, const Classifier& classifier,
                  const LabelIndex& index, bool exact) {
  job.texts.clear();
  job.examples.clear();
  while (!lines.empty()) {
    const std::string_view line = formats::TakeLine(lines);
    Example example;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token);) {
      const Features::Entry entry = classifier.features().Find(token);
      if (!entry.is_label || (exact && !entry.known())) continue;
      const std::optional<uint32_t> label = entry.known() ? entry.id : index.FindOne(token.text);
      if (!label) {
        example.unknown_gold.insert(LabelKey(classifier.names().WithoutPrefix(token.text)));
      } else if (exact || std::ranges::count(example.gold, *label) == 0) {
        example.gold.push_back(*label);
      }
    }
    if (exact && example.gold.empty()) continue;
    job.texts.push_back(line);
    job.examples.push_back(std::move(example));
  }
}

bool HasRows(const Classifier& classifier, std::string_view text) {
  HiddenStats stats;
  ExactEncoder(classifier.features(), classifier.input()).Encode({&text, 1}, {&stats, 1});
  return stats.rows > 0;
}

}  // namespace

Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source, const Query& query,
                   bool exact, data::Context& context) {
  classifier.model().Populate();
  const LabelIndex index(classifier.names());
  Predictors predictors(classifier, query, /*exact=*/false, context.pool().size());
  Scorecard card(classifier.names().size(), query.needs_probabilities);

  const auto predict = [&](Job& job, const ExampleBlock& block, int worker) {
    FindExamples(job, block.lines, classifier, index, exact);
    predictors[worker].Predict(job.texts, [&](size_t i, std::span<const Prediction> predictions) {
      job.examples[i].predictions.assign(predictions.begin(), predictions.end());
      if (exact && predictions.empty() && !HasRows(classifier, job.texts[i]))
        job.examples[i].gold.clear();
    });
  };
  const auto count = [&](Job& job, const ExampleBlock& block) {
    for (auto& [gold, unknown_gold, predictions] : job.examples) {
      if (gold.empty() && exact) continue;
      if (gold.empty()) ++(unknown_gold.empty() ? card.unlabelled : card.unknown_labels);
      for (const std::string& name : unknown_gold) gold.push_back(card.UnknownLabel(name));
      card.Add(gold, predictions);
    }
    context.observer().Advance({"testing", card.examples(), "examples", block.fraction});
  };
  source.Read<Job>(context.pool(), predict, count);
  return card;
}

}  // namespace latent::fasttext
