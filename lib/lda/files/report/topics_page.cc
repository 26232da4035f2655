#include "lib/lda/files/report/topics_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "formats/html_page.h"
#include "formats/json_writer.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using formats::JsonArray;
using formats::JsonNumber;
using formats::JsonString;

constexpr std::string_view kPage =
#include "lib/lda/files/report/topics_page.html.inc"
    ;

// The terms that the page can show, each with the topics in which some stop of the slider shows it.
std::map<uint32_t, std::set<uint32_t>> ShownTerms(const TopicsPage& page,
                                                  const formats::TopicModel& model) {
  constexpr int kStops = 10;
  constexpr size_t kCommonTerms = 5000;  // These can be looked up, and draw the map.
  std::map<uint32_t, std::set<uint32_t>> shown;
  for (int stop = 0; stop <= kStops; ++stop) {
    for (uint32_t k = 0; const auto& terms : TopTerms(model, page.top, 1.0 * stop / kStops)) {
      for (const uint32_t term : terms) shown[term].insert(k);
      ++k;
    }
  }
  std::vector<std::pair<double, uint32_t>> totals(model.terms);
  for (uint32_t term = 0; term < model.terms; ++term)
    totals[term] = {-TermTotal(model, term), term};
  std::ranges::sort(totals);
  totals.resize(std::min(totals.size(), kCommonTerms));
  for (const auto& [negated, term] : totals) {
    if (negated < 0) shown.try_emplace(term);
  }
  return shown;
}

// Each word is [word, tokens, [[topic, tokens], ...]].
std::string WordsAsJson(const TopicsPage& page, const formats::TopicModel& model) {
  constexpr double kLeastShare = 0.005;
  std::vector<std::string> words;
  for (const auto& [term, topics] : ShownTerms(page, model)) {
    const std::span<const float> counts = model.CountsOf(term);
    const double total = TermTotal(model, term);
    std::vector<uint32_t> listed;
    for (uint32_t k = 0; k < model.topics; ++k) {
      if (counts[k] >= kLeastShare * total || topics.contains(k)) listed.push_back(k);
    }
    const auto cell = [&](size_t i) {
      return fmt::format("[{},{}]", listed[i], JsonNumber(counts[listed[i]]));
    };
    words.push_back(fmt::format("[{},{},{}]", JsonString(WordOf(model, term)), JsonNumber(total),
                                JsonArray(listed.size(), cell)));
  }
  return JsonArray(words.size(), [&](size_t i) { return words[i]; });
}

// Each group is [name, kind, place, documents, [[share, low, high], ...]].
std::string GroupsAsJson(const CorpusSurvey& survey, uint32_t topics) {
  constexpr int kDigits = 3;
  constexpr std::array kKinds = {"number", "date", "text", "missing"};
  return JsonArray(survey.groups.size(), [&](size_t i) {
    const CorpusSurvey::Group& group = survey.groups[i];
    const auto estimate = [&](size_t k) {
      const auto [share, low, high] = group.prevalence.Of(k);
      return fmt::format("[{},{},{}]", JsonNumber(share, kDigits), JsonNumber(low, kDigits),
                         JsonNumber(high, kDigits));
    };
    return fmt::format(R"([{},"{}",{},{},{}])", JsonString(group.name),
                       kKinds.at(static_cast<size_t>(group.place.kind)), group.place.at,
                       group.prevalence.documents(), JsonArray(topics, estimate));
  });
}

}  // namespace

std::string FillTopicsPage(const TopicsPage& page, const formats::TopicModel& model,
                           const CorpusSurvey& survey) {
  const std::string_view language = model.token_rules ? model.token_rules->language : "";
  return formats::FillPage(
      kPage,
      fmt::format(
          R"({{"title":{},"language":{},"top":{},"relevance":{},"model":{},"words":{},"over":{},"groups":{}}})",
          JsonString(page.title), JsonString(language), page.top, page.relevance, page.report,
          WordsAsJson(page, model), JsonString(page.over), GroupsAsJson(survey, model.topics)));
}

}  // namespace latent::lda
