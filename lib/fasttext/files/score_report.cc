#include "lib/fasttext/files/score_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/json_record.h"
#include "formats/text.h"

namespace latent::fasttext {
namespace {

using formats::JsonString;
using formats::Printable;

std::vector<size_t> LabelsSeen(const Scorecard& card) {
  const std::vector<Counts>& counts = card.by_label();
  std::vector<size_t> labels;
  for (size_t label = 0; label < counts.size(); ++label) {
    if (counts[label].gold + counts[label].predicted > 0) labels.push_back(label);
  }
  std::stable_sort(labels.begin(), labels.end(),
                   [&](size_t a, size_t b) { return counts[a].gold > counts[b].gold; });
  return labels;
}

std::string Fixed(double value, int digits, const char* undefined) {
  return std::isnan(value) ? undefined : fmt::format("{:.{}f}", value, digits);
}

std::string JsonMeasures(const Counts& counts) {
  return fmt::format(R"("precision":{},"recall":{},"f1":{},"gold":{},"predicted":{},"hits":{})",
                     Fixed(counts.precision(), 6, "null"), Fixed(counts.recall(), 6, "null"),
                     Fixed(counts.f1(), 6, "null"), counts.gold, counts.predicted, counts.hits);
}

}  // namespace

std::string ScoreReport::Table() const {
  const auto show = [](double value) { return Fixed(value, 4, "-"); };
  const Counts& all = card.overall();
  std::string text = fmt::format("examples\t{1}\nP@{0}\t{2}\nR@{0}\t{3}\nF1\t{4}\nmacro F1\t{5}\n",
                                 k, card.examples(), show(all.precision()), show(all.recall()),
                                 show(all.f1()), show(card.MacroF1()));
  if (card.skipped > 0) text += fmt::format("skipped\t{}\n", card.skipped);
  if (gate) {
    const auto& [value, threshold] = gate->measured;
    text += fmt::format("{}\t{}\n", Printable(gate->metric), show(value));
    if (threshold) text += fmt::format("threshold\t{}\n", *threshold);
    if (gate->floor) text += gate->Passes(card) ? "passed\tyes\n" : "passed\tno\n";
  }
  constexpr const char* kRow = "{:>9}  {:>6}  {:>6}  {:>8}  {:>9}  {}\n";
  text += '\n' + fmt::format(kRow, "precision", "recall", "F1", "gold", "predicted", "label");
  for (const size_t label : LabelsSeen(card)) {
    const Counts& counts = card.by_label()[label];
    text += fmt::format(kRow, show(counts.precision()), show(counts.recall()), show(counts.f1()),
                        counts.gold, counts.predicted, Printable(NameOf(label)));
  }
  constexpr const char* kCalibratedRow = "{:>9}  {:>6}  {:>9}  {}\n";
  if (!calibrated.empty())
    text += '\n' + fmt::format(kCalibratedRow, "precision", "recall", "threshold", "label");
  for (const size_t label : LabelsSeen(card)) {
    if (label >= calibrated.size()) continue;
    const auto& [threshold, counts] = calibrated[label];
    text += fmt::format(kCalibratedRow, show(counts.precision()), show(counts.recall()),
                        counts.predicted == 0 ? "never" : fmt::to_string(threshold),
                        Printable(NameOf(label)));
  }
  const std::vector<Scorecard::Confusion> commonest = card.Confusions(confusions);
  if (!commonest.empty()) text += "\n    times  gold -> predicted\n";
  for (const Scorecard::Confusion& confusion : commonest) {
    text += fmt::format("{:>9}  {} -> {}\n", confusion.count, Printable(NameOf(confusion.gold)),
                        Printable(NameOf(confusion.predicted)));
  }
  return text;
}

std::string ScoreReport::Json() const {
  std::vector<std::string> labels;
  for (const size_t label : LabelsSeen(card)) {
    const std::string at_threshold =
        label >= calibrated.size()
            ? ""
            : fmt::format(R"(,"calibrated":{{"threshold":{},{}}})", calibrated[label].threshold,
                          JsonMeasures(calibrated[label].counts));
    labels.push_back(fmt::format(R"({{"label":{},{}{}}})", JsonString(NameOf(label)),
                                 JsonMeasures(card.by_label()[label]), at_threshold));
  }
  std::vector<std::string> commonest;
  for (const Scorecard::Confusion& confusion : card.Confusions(confusions)) {
    commonest.push_back(fmt::format(R"({{"gold":{},"predicted":{},"count":{}}})",
                                    JsonString(NameOf(confusion.gold)),
                                    JsonString(NameOf(confusion.predicted)), confusion.count));
  }
  std::string judged;
  if (gate) {
    const auto& [value, threshold] = gate->measured;
    judged = fmt::format(R"("metric":{},"value":{:.6f},)", JsonString(gate->metric), value);
    if (threshold) judged += fmt::format(R"("threshold":{},)", *threshold);
    if (gate->floor)
      judged += fmt::format(R"("fail_under":{},"passed":{},"gated_value":{:.6f},)", *gate->floor,
                            gate->Passes(card), gate->GatedValue(card));
  }
  return fmt::format(
      R"({{{}"examples":{},"skipped":{},"unlabelled":{},"unknown_labels":{},"k":{},{},)"
      R"("macro_f1":{},"labels":[{}],"confusions":[{}]}})"
      "\n",
      judged, card.examples(), card.skipped, card.unlabelled, card.unknown_labels, k,
      JsonMeasures(card.overall()), Fixed(card.MacroF1(), 6, "null"), fmt::join(labels, ","),
      fmt::join(commonest, ","));
}

std::string ScoreReport::AsFastText(bool by_label) const {
  std::string text;
  for (size_t label = 0; by_label && label < names.size(); ++label) {
    const auto show = [](double value) { return Fixed(value, 6, "--------"); };
    const Counts& counts = card.by_label()[label];
    text += fmt::format("F1-Score : {}  Precision : {}  Recall : {}   {}\n", show(counts.f1()),
                        show(counts.precision()), show(counts.recall()), names.Full(label));
  }
  const auto show = [&](double value) {
    return by_label ? Fixed(value, 3, "nan") : fmt::format("{:.3g}", value);
  };
  return text + fmt::format("N\t{1}\nP@{0}\t{2}\nR@{0}\t{3}\n", k, card.examples(),
                            show(card.overall().precision()), show(card.overall().recall()));
}

}  // namespace latent::fasttext
