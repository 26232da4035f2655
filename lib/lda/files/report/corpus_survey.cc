#include "lib/lda/files/report/corpus_survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "formats/remedy.h"
#include "formats/text.h"

namespace latent::lda {
namespace {

void KeepIfAmongBest(const Bag& bag, size_t most,
                     std::vector<std::vector<CorpusSurvey::Example>>& examples) {
  std::shared_ptr<const Bag> copy;
  for (size_t k = 0; k < examples.size() && most > 0; ++k) {
    std::vector<CorpusSurvey::Example>& best = examples[k];
    const float share = bag.theta[k];
    if (best.size() == most && share <= best.back().share) continue;
    if (!copy)
      copy = std::make_shared<Bag>(Bag{.id = bag.id, .text = bag.text, .values = bag.values});
    best.insert(
        std::ranges::upper_bound(best, share, std::greater(), &CorpusSurvey::Example::share),
        {share, copy});
    best.resize(std::min(best.size(), most));
  }
}

// The documents of one unit, such as the passages of a speech.
class Unit {
 public:
  void Add(const Bag& bag) {
    sums_.resize(bag.theta.size());
    std::ranges::transform(sums_, bag.theta, sums_.begin(), std::plus());
    tokens_ += TokensOf(bag.terms);
    ++documents_;
  }

  void AddTo(Prevalence& group, double alpha_sum) const {
    std::vector<float> mean(sums_.size());
    std::ranges::transform(sums_, mean.begin(), [&](double sum) { return sum / documents_; });
    group.Add(mean, tokens_ + alpha_sum);
  }

 private:
  std::vector<double> sums_;
  double tokens_ = 0;
  uint64_t documents_ = 0;
};

std::vector<CorpusSurvey::Group> InOrder(std::map<std::string, Prevalence> by_name) {
  std::vector<CorpusSurvey::Group> groups;
  groups.reserve(by_name.size());
  for (auto& [name, prevalence] : by_name)
    groups.push_back({name, formats::PlaceOf(name), std::move(prevalence)});
  std::ranges::stable_sort(groups, {}, &CorpusSurvey::Group::place);
  std::vector<Prevalence*> sequence;
  sequence.reserve(groups.size());
  for (CorpusSurvey::Group& group : groups) sequence.push_back(&group.prevalence);
  Prevalence::LendSpread(sequence);
  return groups;
}

}  // namespace

CorpusSurvey SurveyCorpus(const formats::TopicModel& model, const SurveyOptions& options,
                          size_t max_groups, data::Context& context) {
  BagRequest request{.text = options.top_documents > 0};
  if (!options.over.empty()) {
    request.fields = {options.over};
    request.grouping = options.grouping;
    if (!options.unit.empty()) request.fields.push_back(options.unit);
  }
  const double alpha_sum = std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0);
  CorpusSurvey survey;
  survey.examples.resize(model.topics);
  std::map<std::string, Prevalence> groups;
  std::map<std::pair<std::string, std::string>, Unit> units;  // By their group and their name.
  uint64_t wordless = 0;
  BagReader(options.corpus, model, context, request).ForEachInferred([&](const Bag& bag) {
    wordless += bag.terms.empty() ? 1 : 0;
    if (bag.terms.empty()) return;
    KeepIfAmongBest(bag, options.top_documents, survey.examples);
    if (options.over.empty()) return;
    Prevalence& group = groups[bag.values[0].text];
    if (options.unit.empty() ||
        formats::PlaceOf(bag.values[1].text).kind == formats::GroupPlace::Kind::kMissing) {
      group.Add(bag.theta, TokensOf(bag.terms) + alpha_sum);
    } else {
      units[{bag.values[0].text, bag.values[1].text}].Add(bag);
    }
    if (groups.size() <= max_groups) return;
    throw formats::JobError(fmt::format("{} has more than the limit of {} groups",
                                        formats::Quote(options.over), max_groups),
                            "widen them with --every");
  });
  if (options.over.empty()) return survey;
  if (groups.empty()) throw formats::NoData("no document has any of the model's words");
  if (wordless > 0) {
    context.observer().Warn(
        fmt::format("documents that have none of the model's words are in no group: {}", wordless));
  }
  for (const auto& [names, unit] : units) unit.AddTo(groups[names.first], alpha_sum);
  survey.groups = InOrder(std::move(groups));
  return survey;
}

}  // namespace latent::lda
