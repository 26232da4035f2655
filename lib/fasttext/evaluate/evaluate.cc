#include "lib/fasttext/evaluate/evaluate.h"

#include <fmt/format.h>

#include <memory>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

struct Job {
  data::LineBlock block;
  ExampleFaults faults;
  std::vector<std::string_view> texts;  // Of the examples with a known label.
  std::vector<std::vector<uint32_t>> gold;
  std::vector<std::vector<Prediction>> predictions;
  uint64_t unlabelled = 0;
  uint64_t unknown_labels = 0;
};

void FindExamples(Job& job, const Features& features) {
  job.texts.clear();
  job.gold.clear();
  job.unlabelled = job.unknown_labels = 0;
  for (std::string_view rest = job.block.text; !rest.empty();) {
    const std::string_view line = formats::TakeLine(rest);
    std::vector<uint32_t> gold;
    bool has_label = false;
    bool has_token = false;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token); has_token = true) {
      const Features::Entry entry = features.Find(token);
      has_label = has_label || entry.is_label;
      if (entry.is_label && entry.known()) gold.push_back(entry.id);
    }
    if (!gold.empty()) {
      job.texts.push_back(line);
      job.gold.push_back(std::move(gold));
    } else if (has_token) {
      ++(has_label ? job.unknown_labels : job.unlabelled);
    }
  }
}

bool HasRows(const Classifier& classifier, std::string_view text) {
  HiddenStats encoding;
  ExactEncoder(classifier.features(), classifier.input()).Encode({&text, 1}, {&encoding, 1});
  return encoding.rows > 0;
}

}  // namespace

Scorecard Evaluate(const Classifier& classifier, const std::function<bool(data::LineBlock&)>& next,
                   const EvaluateOptions& options, data::Observer& observer) {
  classifier.model().PrepareForAnything();
  parallel::ThreadPool pool(options.threads);
  WordCache cache(WordCache::BytesFor(options.threads));
  std::vector<std::unique_ptr<Predictor>> predictors(pool.size());
  Scorecard card(classifier.names().size(), options.query.needs_probabilities);
  ExampleFaults faults;

  const auto predict = [&](Job& job, int worker) {
    if (!predictors[worker])
      predictors[worker] = std::make_unique<Predictor>(classifier, options.query, &cache);
    job.faults = ToLabelledLines(job.block, options.format);
    FindExamples(job, classifier.features());
    job.predictions.resize(job.texts.size());
    predictors[worker]->Predict(job.texts, [&](size_t i, std::span<const Prediction> predictions) {
      job.predictions[i].assign(predictions.begin(), predictions.end());
      if (predictions.empty() && !HasRows(classifier, job.texts[i])) job.gold[i].clear();
    });
  };
  const auto count = [&](Job& job) {
    for (size_t i = 0; i < job.texts.size(); ++i) {
      if (!job.gold[i].empty()) card.Add(job.gold[i], job.predictions[i]);
    }
    card.unlabelled += job.unlabelled;
    card.unknown_labels += job.unknown_labels;
    faults.Merge(job.faults);
    observer.Advance({"testing", card.examples(), "examples", job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {[&](Job& job) { return next(job.block); }, predict, count});
  faults.Report(observer);
  return card;
}

Scorecard EvaluateFile(const Classifier& classifier, const std::string& path,
                       const EvaluateOptions& options, data::Observer& observer) {
  data::LineReader reader = ReaderFor(classifier, options.query, {path});
  Scorecard card = Evaluate(
      classifier, [&](data::LineBlock& block) { return reader.Next(block); }, options, observer);
  const std::string name = io::DisplayName(path);
  if (card.examples() + card.unknown_labels == 0 && card.unlabelled > 0) {
    throw data::DataError(name, "has no labels; for JSON, give --field and --label-field");
  }
  if (card.examples() == 0) throw data::DataError(name, "no line has a label that the model knows");
  if (card.unlabelled + card.unknown_labels > 0) {
    observer.Warn(
        fmt::format("{}: left out {} lines without a label, and {} with none that the model knows",
                    name, card.unlabelled, card.unknown_labels));
  }
  return card;
}

}  // namespace latent::fasttext
