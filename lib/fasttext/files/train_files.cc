#include "lib/fasttext/files/train_files.h"

#include <fmt/format.h>

#include "lib/fasttext/files/checkpoint_file.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/train/job/split_examples.h"
#include "lib/fasttext/train/trainer.h"

namespace latent::fasttext {
namespace {

Start LoadStart(const TrainingFiles& files, const TrainOptions& options, data::Context& context) {
  if (files.pretrained_vectors.empty()) return {.base = files.base};
  return {std::make_shared<const formats::WordVectors>(
      LoadPretrainedVectors(files.pretrained_vectors, options, context))};
}

ExampleSource Examples(const ExampleInputs& inputs, const ExampleRules& rules,
                       const TrainOptions& options, data::Context& context,
                       uint64_t* skipped = nullptr) {
  // Cleaning would see where a line is cut, which depends on the pace of a pipe.
  const bool cuts_long_lines = !options.needs_whole_lines() && !inputs.cleaning.any();
  return ExamplesInFiles(inputs, rules,
                         {.cuts_long_lines = cuts_long_lines, .block_bytes = ExampleBlock::kBytes},
                         context, skipped);
}

// The rules of the options, under which any model's labels are sound whatever they look like.
struct RulesWithLabels {
  RulesWithLabels(const TrainOptions& options, const std::optional<Model>& model)
      : names(model ? model->parts().labels : std::span<const formats::CountedToken>(),
              options.label),
        known(names),
        rules(options.Rules()) {
    rules.known = &known;
  }
  RulesWithLabels(const RulesWithLabels&) = delete;
  RulesWithLabels& operator=(const RulesWithLabels&) = delete;

  LabelNames names;
  LabelIndex known;
  ExampleRules rules;
};

// A fold may lack a label, so it is the whole model that must have all those with a weight.
Corpus WholeCorpus(const ExampleSource& source, const TrainOptions& options, const Start& start,
                   data::Context& context) {
  Corpus corpus = BuildCorpus(source, options, context, start);
  if (options.weights.empty()) return corpus;
  const Model untrained = Untrained(corpus, options);
  const LabelNames names(untrained.parts().labels, options.label);
  const LabelIndex index(names);
  for (const auto& [name, weight] : options.weights) index.Require(name);
  return corpus;
}

ExampleSource Renamed(ExampleSource source, std::string_view addition) {
  source.name += addition;
  return source;
}

// Models that have learnt wrong labels make sure mistakes of their own. So mistakes are listed by
// a second round of models, which have not seen these examples.
std::set<uint64_t> Suspects(Evaluation& evaluation) {
  constexpr double kImplausible = 0.02;
  const size_t most = evaluation.card().examples() / 10;
  std::set<uint64_t> suspects;
  evaluation.mistakes().ForEach([&](const Mistake& mistake, std::string_view /*text*/) {
    if (mistake.plausibility() < kImplausible && suspects.size() < most)
      suspects.insert(mistake.origin.number);
  });
  return suspects;
}

}  // namespace

Model TrainOnFiles(const TrainingFiles& files, const TrainOptions& options,
                   const AutotuneOptions& tuning, data::Context& context) {
  const Start start = LoadStart(files, options, context);
  RulesWithLabels of_base(options, files.base);
  ExampleRules& rules = of_base.rules;
  const Corpus corpus =
      WholeCorpus(Examples(files.input, rules, options, context), options, start, context);
  if (files.validation.empty()) {
    CheckpointFile checkpoints(files.checkpoint, files.checkpoint_every, context);
    return Train(corpus, options, context, files.checkpoint.empty() ? nullptr : &checkpoints);
  }
  ExampleInputs validation = files.input;
  validation.records.paths = {files.validation};
  validation.classes.clear();
  rules.allows_negatives = true;
  return Autotune(corpus, Examples(validation, rules, options, context), options, tuning, context);
}

std::optional<Model> ValidateOnFiles(const TrainingFiles& files, const TrainOptions& options,
                                     const Validation& validation, data::Context& context) {
  const Start start = LoadStart(files, options, context);
  RulesWithLabels of_base(options, files.base);
  ExampleRules& rules = of_base.rules;
  rules.needs_origins = validation.needs_origins;
  uint64_t skipped = 0;
  const SplitExamples examples(Examples(files.input, rules, options, context, &skipped),
                               options.label, options.seed, context);
  const Corpus corpus =
      WholeCorpus(Renamed(examples.Outside({0, validation.holdout}),
                          validation.holdout > 0 ? ", less what is held out" : ""),
                  options, start, context);
  const Model untrained = Untrained(corpus, options);
  const LabelNames names(untrained.parts().labels, options.label);
  Evaluation evaluation(names, validation.options(names), context);
  evaluation.card().skipped = skipped;

  std::optional<Model> model;
  if (validation.holdout > 0) {
    model = Train(corpus, options, context);
    evaluation.Add(Classifier(*model, options.label), examples.Within({0, validation.holdout}));
  }
  const auto cross_validate = [&](Evaluation& results, const std::set<uint64_t>& left_out) {
    for (size_t fold = 0; fold < validation.folds; ++fold) {
      context.observer().Note(fmt::format("fold {} of {}", fold + 1, validation.folds));
      const SplitExamples::Stretch tested{1.0 * fold / validation.folds,
                                          (fold + 1.0) / validation.folds};
      const Corpus others = BuildCorpus(
          Renamed(examples.Outside(tested, left_out), fmt::format(", less fold {}", fold + 1)),
          options, context, start);
      results.Add(Classifier(Train(others, options, context), options.label),
                  examples.Within(tested));
    }
  };
  cross_validate(evaluation, {});
  const auto suspects = validation.folds > 0 ? Suspects(evaluation) : std::set<uint64_t>();
  if (!suspects.empty()) {
    Evaluation second(names, validation.options(names), context);
    cross_validate(second, suspects);
    evaluation.mistakes() = std::move(second.mistakes());
  }
  if (evaluation.card().examples() == 0)
    throw data::DataError(corpus.name, "has too few examples to hold any out", "raise --holdout");
  validation.conclude(evaluation);
  if (!model && validation.needs_model) model = Train(corpus, options, context);
  return model;
}

Model RetrainOnFiles(const Model& pruned, const ExampleInputs& inputs, TrainOptions options,
                     data::Context& context) {
  options.loss = pruned.parts().settings.loss;
  const RulesWithLabels of_model(options, pruned);
  const Corpus corpus =
      CountCorpus(Examples(inputs, of_model.rules, options, context), options, context);
  return Retrain(pruned, corpus, options, context);
}

}  // namespace latent::fasttext
