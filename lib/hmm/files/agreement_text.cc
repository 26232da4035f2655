// The FormatAgreement of evaluate_files.h.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "formats/json_record.h"
#include "formats/text.h"
#include "formats/text_table.h"
#include "lib/hmm/files/evaluate_files.h"

namespace latent::hmm {
namespace {

using Confusions = std::span<const AgreementReport::Confusion>;
using formats::JsonString;

std::string JsonOf(const Hits& hits) {
  return fmt::format(R"("gold":{},"predicted":{},"precision":{},"recall":{},"f1":{})", hits.gold,
                     hits.predicted, hits.precision(), hits.recall(), hits.f1());
}

std::string Json(const AgreementReport& report, Confusions confusions) {
  std::string json = fmt::format(
      R"({{"positions":{},"unscored":{},"accuracy":{},"adjusted_rand":{},)", report.positions.gold,
      report.unscored, report.positions.recall(), report.adjusted_rand);
  if (report.unseen)
    json += fmt::format(R"("unseen":{},"unseen_accuracy":{},)", report.unseen->gold,
                        report.unseen->recall());
  json += fmt::format(R"("segments":{{{}}},"labels":[)", JsonOf(report.segments));
  for (const auto& [name, matched, positions] : report.labels) {
    json += fmt::format(R"({}{{"label":{},{}{}}})", json.back() == '[' ? "" : ",", JsonString(name),
                        matched.empty() ? "" : R"("matched":)" + JsonString(matched) + ',',
                        JsonOf(positions));
  }
  json += R"(],"confusions":[)";
  for (const auto& [gold, predicted, count] : confusions) {
    json +=
        fmt::format(R"({}{{"gold":{},"predicted":{},"count":{}}})", json.back() == '[' ? "" : ",",
                    JsonString(gold), JsonString(predicted), count);
  }
  return json + "]}\n";
}

std::string Text(const AgreementReport& report, Confusions confusions) {
  const auto share = [](double value) { return fmt::format("{:.4f}", value); };
  const auto row = [&](const std::string& name, const Hits& hits) {
    return std::vector{name, fmt::to_string(hits.gold), share(hits.precision()),
                       share(hits.recall()), share(hits.f1())};
  };
  std::string text = fmt::format("accuracy {:.4f} on {} positions", report.positions.recall(),
                                 report.positions.gold);
  if (report.unseen)
    text += fmt::format(", and {:.4f} on the {} unseen words", report.unseen->recall(),
                        report.unseen->gold);
  if (report.unscored > 0) text += fmt::format("; {} more have no gold label", report.unscored);
  text += fmt::format("\nadjusted Rand index {:.4f}\n", report.adjusted_rand);
  text += fmt::format("{} of {} segments found exactly, among {} predicted\n\n",
                      report.segments.right, report.segments.gold, report.segments.predicted);

  formats::TextTable labels = {{"label", "gold", "precision", "recall", "F1"}};
  for (const auto& [name, matched, positions] : report.labels)
    labels.push_back(
        row(matched.empty() ? name : fmt::format("{} = {}", name, matched), positions));
  text += formats::Aligned(labels);
  if (confusions.empty()) return text;
  formats::TextTable mistakes = {{"gold", "taken for", "count"}};
  for (const auto& [gold, predicted, count] : confusions)
    mistakes.push_back({gold, predicted, fmt::to_string(count)});
  return text + '\n' + formats::Aligned(mistakes);
}

}  // namespace

std::string FormatAgreement(const AgreementReport& report, size_t confusions, bool is_json) {
  return (is_json ? Json : Text)(
      report, std::span(report.confusions).first(std::min(confusions, report.confusions.size())));
}

}  // namespace latent::hmm
