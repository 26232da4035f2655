#include "lib/fasttext/evaluate/evaluate.h"

#include <algorithm>
#include <set>
#include <utility>

#include "formats/text.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {
namespace {

// Its labels are numbered as the evaluation's names are.
struct Example {
  bool IsMistake() const {
    return !predictions.empty() && std::ranges::count(gold, predictions.front().label) == 0;
  }

  std::vector<uint32_t> gold;
  std::set<std::string> unknown_gold;
  std::vector<Prediction> predictions;
  std::optional<Mistake> mistake;
  std::string words;  // Of a mistake.
};

struct Job {
  std::vector<std::string_view> texts;
  std::vector<Example> examples;  // One for each text.
};

// One classifier's part in an evaluation. Threads share it.
class Examiner {
 public:
  Examiner(const Classifier& classifier, const LabelIndex& index,
           const Evaluation::Options& options)
      : classifier_(classifier), index_(index), options_(options) {
    const LabelNames& names = classifier.names();
    for (uint32_t label = 0; label < names.size(); ++label)
      numbers_.push_back(index.Require(names.Full(label)).front());
  }

  void Examine(const ExampleBlock& block, Predictor& predictor, Job& job) const {
    job.texts.clear();
    job.examples.clear();
    for (std::string_view rest = block.lines; !rest.empty();) {
      const std::string_view line = formats::TakeLine(rest);
      Example example = ReadGold(line);
      if (options_.exact && example.gold.empty()) continue;
      job.texts.push_back(line);
      job.examples.push_back(std::move(example));
    }
    predictor.Predict(job.texts, [&](size_t i, std::span<const Prediction> predictions) {
      Example& example = job.examples[i];
      for (Prediction prediction : predictions) {
        prediction.label = numbers_[prediction.label];
        if (options_.thresholds.empty() ||
            PrintedProbability(prediction) >= options_.thresholds[prediction.label]) {
          example.predictions.push_back(prediction);
        }
      }
      if (options_.exact && predictions.empty() && CountRows(job.texts[i]) == 0)
        example.gold.clear();
      if (options_.keeps_mistakes && example.IsMistake())
        Describe(job.texts[i], block.origins[i], example);
    });
  }

 private:
  Example ReadGold(std::string_view line) const {
    Example example;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token);) {
      const Features::Entry entry = classifier_.features().Find(token);
      if (!entry.is_label || (options_.exact && !entry.known())) continue;
      const auto label = entry.known() ? numbers_[entry.id] : index_.FindOne(token.text);
      if (!label) {
        example.unknown_gold.insert(LabelKey(classifier_.names().WithoutPrefix(token.text)));
      } else if (options_.exact || std::ranges::count(example.gold, *label) == 0) {
        example.gold.push_back(*label);
      }
    }
    return example;
  }

  uint64_t CountRows(std::string_view text) const {
    uint64_t rows = 0;
    ExampleWalker(classifier_.features(), [&](std::span<const uint32_t> ids) {
      rows += ids.size();
    }).Walk(text);
    return rows;
  }

  void Describe(std::string_view line, const ExampleOrigin& origin, Example& example) const {
    Mistake& mistake = example.mistake.emplace(Mistake{origin, CountRows(line)});
    mistake.top = example.predictions.front();
    ForEachWord(line, [&](const Token& token) {
      const bool is_label = classifier_.features().Find(token).is_label;
      std::string& list = is_label ? mistake.gold : example.words;
      list.append(list.empty() ? "" : " ").append(classifier_.names().WithoutPrefix(token.text));
    });
    std::vector<Prediction> gold;
    for (uint32_t label = 0; label < numbers_.size(); ++label) {
      if (std::ranges::count(example.gold, numbers_[label]) > 0) gold.push_back({label});
    }
    const std::vector<double> hidden =
        EncodeInDouble(classifier_.features(), classifier_.input(), line);
    for (const double probability : classifier_.output().Probabilities(hidden, gold))
      mistake.gold_probability = std::max(mistake.gold_probability, probability);
  }

  const Classifier& classifier_;
  const LabelIndex& index_;
  const Evaluation::Options& options_;
  std::vector<uint32_t> numbers_;  // The evaluation's for each of the classifier's labels.
};

}  // namespace

Evaluation::Evaluation(const LabelNames& names, Options options, data::Context& context)
    : names_(names),
      index_(names),
      options_(std::move(options)),
      context_(context),
      card_(names.size(), options_.query.needs_probabilities),
      mistakes_(context.temp_dir) {}

void Evaluation::Add(const Classifier& classifier, const ExampleSource& source) {
  classifier.model().Populate();
  const Examiner examiner(classifier, index_, options_);
  Query query = options_.query;
  query.needs_probabilities |= options_.keeps_mistakes || !options_.thresholds.empty();
  Predictors predictors(classifier, query, options_.has_exact_scores, context_.pool().size());

  const auto examine = [&](Job& job, const ExampleBlock& block, int worker) {
    examiner.Examine(block, predictors[worker], job);
  };
  const auto count = [&](Job& job, const ExampleBlock& block) {
    for (auto& [gold, unknown_gold, predictions, mistake, words] : job.examples) {
      if (gold.empty() && options_.exact) continue;
      if (gold.empty()) ++(unknown_gold.empty() ? card_.unlabelled : card_.unknown_labels);
      for (const std::string& name : unknown_gold) gold.push_back(card_.UnknownLabel(name));
      card_.Add(gold, predictions);
      if (mistake) mistakes_.Add(std::move(*mistake), words);
    }
    context_.observer().Advance({"testing", card_.examples(), "examples", block.fraction});
  };
  source.Read<Job>(context_.pool(), examine, count);
}

Scorecard Evaluate(const Classifier& classifier, const ExampleSource& source, const Query& query,
                   bool exact, data::Context& context) {
  Evaluation evaluation(classifier.names(), {query, exact}, context);
  evaluation.Add(classifier, source);
  return std::move(evaluation.card());
}

}  // namespace latent::fasttext
