#include "lib/fasttext/evaluate/evaluate.h"

#include <algorithm>
#include <memory>

#include "formats/text.h"
#include "lib/fasttext/files/block_request.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {
namespace {

struct Example {
  std::vector<uint32_t> gold;
  std::vector<std::string> unknown_gold;
  std::vector<Prediction> predictions;
};

struct Job {
  Examples input;
  std::vector<std::string_view> texts;
  std::vector<Example> examples;  // One for each text.
};

void FindExamples(Job& job, const Classifier& classifier, const LabelIndex& index, bool exact) {
  job.texts.clear();
  job.examples.clear();
  for (std::string_view rest = job.input.lines; !rest.empty();) {
    const std::string_view line = formats::TakeLine(rest);
    Example example;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token);) {
      const Features::Entry entry = classifier.features().Find(token);
      if (!entry.is_label || (exact && !entry.known())) continue;
      const std::optional<uint32_t> label = entry.known() ? entry.id : index.FindOne(token.text);
      if (!label) {
        example.unknown_gold.emplace_back(classifier.names().WithoutPrefix(token.text));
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

Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source,
                   const EvaluateOptions& options, data::Observer& observer) {
  classifier.model().Populate();
  const LabelIndex index(classifier.names());
  parallel::ThreadPool pool(options.threads);
  WordCache cache(WordCache::BytesFor(options.threads));
  std::vector<std::unique_ptr<Predictor>> predictors(pool.size());
  Scorecard card(classifier.names().size(), options.query.needs_probabilities);

  const auto predict = [&](Job& job, int worker) {
    if (!predictors[worker])
      predictors[worker] = std::make_unique<Predictor>(classifier, options.query, &cache);
    source.work(job.input, worker);
    FindExamples(job, classifier, index, options.exact);
    predictors[worker]->Predict(job.texts, [&](size_t i, std::span<const Prediction> predictions) {
      job.examples[i].predictions.assign(predictions.begin(), predictions.end());
      if (options.exact && predictions.empty() && !HasRows(classifier, job.texts[i]))
        job.examples[i].gold.clear();
    });
  };
  const auto count = [&](Job& job) {
    source.write(job.input);
    for (auto& [gold, unknown_gold, predictions] : job.examples) {
      if (gold.empty() && options.exact) continue;
      if (gold.empty()) ++(unknown_gold.empty() ? card.unlabelled : card.unknown_labels);
      for (const std::string& name : unknown_gold) gold.push_back(card.UnknownLabel(name));
      card.Add(gold, predictions);
    }
    observer.Advance({"testing", card.examples(), "examples", job.input.block.lines.fraction});
  };
  parallel::RunPipeline<Job>(pool,
                             {[&](Job& job) { return source.read(job.input); }, predict, count});
  return card;
}

Scorecard EvaluateFile(const Classifier& classifier, const ExampleInputs& inputs,
                       const EvaluateOptions& options, data::Observer& observer) {
  const LabelIndex index(classifier.names());
  ExampleReader reader(inputs,
                       {.label_prefix = classifier.names().prefix(),
                        .checked = !options.exact,
                        .allows_negatives = true,
                        .known = &index},
                       BlockRequest(classifier, options.query), options.threads);
  Scorecard card = Evaluate(classifier, reader.source(), options, observer);
  card.skipped = reader.Conclude(observer);
  if (!options.exact && card.examples() == card.unknown_labels) {
    throw data::DataError(inputs.name(), card.examples() == 0
                                             ? "is empty"
                                             : "no line has a label that the model knows");
  }
  return card;
}

}  // namespace latent::fasttext
