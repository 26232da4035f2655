#include "lib/cli/fasttext/filter_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/fasttext/thresholds.h"
#include "formats/text.h"
#include "lib/fasttext/files/load.h"

namespace latent::cli {
namespace {

using fasttext::Unit;
using formats::Quote;

template <class T>
void SetOnce(std::optional<T>& setting, T value) {
  if (setting.value_or(value) != value) throw UsageError("is given twice for one score");
  setting = value;
}

double ParseScore(const std::string& text) {
  return ParseInRange<double>(text, {0, formats::kMaxScore});
}

uint32_t FindOnlyLabel(const fasttext::LabelNames& names, const std::string& name) {
  const std::vector<uint32_t> labels = fasttext::LabelIndex(names).Require(name);
  if (labels.size() == 1) return labels.front();
  throw UsageError(fmt::format("{} stands for {} labels; name one of them, such as {}", Quote(name),
                               labels.size(), Quote(names.Short(labels.front()))));
}

}  // namespace

FilterRules::FilterRules(Command& command) : command_(command) {
  DeclareModel();
  DeclareTests();
  Declare("--prepare", "NAME=STEPS", "Prepare its text: lowercase, normalize or unicode-breaks",
          [](Rules& rules, const auto& /*label*/, const std::string& steps) {
            auto& [lowercase, normalize, unicode_breaks] = rules.stage.cleaning;
            const std::array settings = {&lowercase, &normalize, &unicode_breaks};
            for (const std::string& step : ParseList(steps))
              *settings.at(ParseChoice(step, {"lowercase", "normalize", "unicode-breaks"})) = true;
          });
  DeclareUnits();
  Declare("--score", "NAME:LABEL", "Also write this label's score, as NAME_LABEL_score",
          [](Rules& rules, const std::string& label, const auto& /*value*/) {
            if (label.empty()) throw UsageError("expected NAME:LABEL");
            rules.scores[label].is_written = true;
          });
  Declare("--list", "NAME=X", "Also write all the labels that reach X, as NAME_labels",
          [](Rules& rules, const auto& /*label*/, const std::string& value) {
            SetOnce<float>(rules.stage.list_above, ParseScore(value));
          });
  command.Text("--split-by", "NAME", split_by_, "Give each of its top labels a folder of shards");
}

// The `form` of the value is NAME, and then any of :LABEL, [:LABEL] and =VALUE.
Flag& FilterRules::Declare(const std::string& flag, const std::string& form,
                           const std::string& help, const Apply& apply) {
  const bool takes_label = form.find(':') != std::string::npos;
  const bool takes_value = form.find('=') != std::string::npos;
  const auto assign = [=, this](const std::string& text) {
    // A label may hold any character, but the value that follows one is a number.
    const size_t equals = !takes_value  ? text.size()
                          : takes_label ? text.rfind('=')
                                        : text.find('=');
    const std::string subject = text.substr(0, equals);
    const size_t colon = std::min(subject.find(':'), subject.size());
    if (equals == std::string::npos || colon == 0 || colon + 1 == subject.size() ||
        (colon < subject.size() && !takes_label)) {
      throw UsageError(fmt::format("expected {}, not {}", form, Quote(text)));
    }
    apply(rules_[subject.substr(0, colon)], subject.substr(std::min(colon + 1, subject.size())),
          text.substr(std::min(equals + 1, text.size())));
  };
  Flag& declared = command_.Custom(flag, form, assign, help);
  declared.arity = Flag::Arity::kRepeated;
  return declared;
}

void FilterRules::DeclareModel() {
  const auto assign = [this](const std::string& text) {
    const size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (equals == std::string::npos || name.empty() || name.find_first_of(".:/") != name.npos) {
      throw UsageError("expected NAME=FILE, with no dot, colon or slash in the name, not " +
                       Quote(text));
    }
    if (std::ranges::count(models_, name, &decltype(models_)::value_type::first) > 0)
      throw UsageError("two models are named " + Quote(name));
    command_.ClaimInput(models_.emplace_back(name, CheckedPath(text.substr(equals + 1))).second);
  };
  command_
      .Custom("--model", "NAME=FILE", assign, "A fastText classifier. Repeat it; they run in order")
      .Required()
      .arity = Flag::Arity::kRepeated;
}

void FilterRules::DeclareTests() {
  Declare("--keep", "NAME=LABELS", "Keep the documents with one of these top labels",
          [](Rules& rules, const auto& /*label*/, const std::string& labels) {
            for (const std::string& label : ParseList(labels)) rules.keep.push_back(label);
          });
  Declare("--min", "NAME[:LABEL]=X", "Keep those whose top score, or this label's, is at least X",
          [](Rules& rules, const std::string& label, const std::string& value) {
            SetOnce(rules.scores[label].least, ParseScore(value));
          });
  Declare("--max", "NAME[:LABEL]=X", "Keep those where it is at most X",
          [](Rules& rules, const std::string& label, const std::string& value) {
            SetOnce(rules.scores[label].most, ParseScore(value));
          });
  Declare("--thresholds", "NAME=FILE", "Give top labels a --min of their own",
          [this](Rules& rules, const auto& /*label*/, const std::string& path) {
            if (!rules.thresholds.empty()) throw UsageError("is given twice for one model");
            command_.ClaimInput(rules.thresholds = CheckedPath(path));
          });
}

void FilterRules::DeclareUnits() {
  const auto sets = [](Unit unit) {
    return [unit](Rules& rules, const auto& /*label*/, const auto& /*value*/) {
      if (rules.stage.unit != Unit::kDocument && rules.stage.unit != unit)
        throw UsageError("a model labels either lines or paragraphs");
      rules.stage.unit = unit;
    };
  };
  Declare("--lines", "NAME", "Label each line, and write NAME_spans and NAME_shares",
          sets(Unit::kLine));
  Declare("--paragraphs", "NAME", "The same for each paragraph", sets(Unit::kParagraph));
  Declare(
      "--drop", "NAME", "Apply its rules to each of those, and drop the ones that fail",
      [](Rules& rules, const auto& /*label*/, const auto& /*value*/) { rules.stage.drops = true; });
}

void FilterRules::Load(fasttext::FilterOptions& options) {
  if (!split_by_.empty()) rules_[split_by_];
  for (const auto& [name, rules] : rules_) {
    if (std::ranges::count(models_, name, &decltype(models_)::value_type::first) == 0)
      throw UsageError(fmt::format("no --model is named {}", Quote(name)));
    if (rules.stage.drops && options.inputs.fields.size() != 1)
      throw UsageError("--drop rewrites the text, so that must be in one --field");
  }
  classifiers_.resize(models_.size());
  command_.context().pool().For(models_.size(), [&](size_t i, int /*worker*/) {
    classifiers_[i].emplace(fasttext::LoadModel(models_[i].second, command_.context()));
  });
  for (const auto& [name, path] : models_) {
    if (name == split_by_) options.split_stage = options.stages.size();
    try {
      AddStage(name, options);
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("{}: {}", name, formats::WithRemedy(error)));
    }
  }
}

void FilterRules::AddStage(const std::string& name, fasttext::FilterOptions& options) {
  Rules& rules = rules_[name];
  fasttext::Stage stage = rules.stage;
  if (stage.drops && stage.unit == Unit::kDocument)
    throw UsageError("--drop needs --lines or --paragraphs");
  if (stage.list_above && stage.unit != Unit::kDocument)
    throw UsageError("--list is for whole documents; lines and paragraphs have NAME_shares");
  stage.name = name;
  stage.classifier = &*classifiers_[options.stages.size()];
  const fasttext::LabelNames& names = stage.classifier->names();

  std::vector<fasttext::Selection::Named> named;
  for (const auto& [label, bounds] : rules.scores) {
    const double least = bounds.least.value_or(0);
    const double most = bounds.most.value_or(INFINITY);
    if (least > most) throw UsageError("--min is above --max, so nothing would be kept");
    if (label.empty()) continue;
    const uint32_t id = FindOnlyLabel(names, label);
    if (std::ranges::count(named, id, &fasttext::Selection::Named::label) > 0)
      throw UsageError(fmt::format("the label {} is spelt in two ways", Quote(names.Short(id))));
    if (bounds.is_written)
      options.fields.named_scores.emplace_back(options.stages.size(), named.size());
    named.push_back({id, least, most});
  }
  const Bounds& top = rules.scores[""];
  fasttext::Selection& selection = stage.selection.emplace(names, rules.keep, top.least.value_or(0),
                                                           top.most.value_or(INFINITY), named);
  if (!rules.thresholds.empty())
    fasttext::LoadThresholds(rules.thresholds, names, selection.thresholds(), command_.context());
  // A mean over lines can be lower than any top score.
  const bool judges_means = stage.unit != Unit::kDocument && !stage.drops;
  selection.Check(stage.query, stage.classifier->sums_to_one() && !judges_means,
                  fmt::format("to test one label's own score, write {}:LABEL=X", name));
  stage.keeps_unlabelled = selection.keeps_everything();
  if (stage.drops && selection.keeps_everything())
    throw UsageError("--drop needs a rule, such as --keep or --min");
  options.stages.push_back(std::move(stage));
}

}  // namespace latent::cli
