#include "lib/lda/files/report/write_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <vector>

#include "formats/json_writer.h"
#include "formats/lda/matrix_entries.h"
#include "formats/remedy.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/lda/files/report/topics_page.h"
#include "lib/lda/files/table_row.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using formats::JsonArray;
using formats::JsonNumber;
using formats::JsonString;

std::string ExampleAsJson(const CorpusSurvey::Example& example) {
  const Bag& bag = *example.document;
  return fmt::format(R"({{"id":{},"share":{},{}"text":{}}})", JsonString(bag.id),
                     JsonNumber(example.share),
                     bag.values.empty() ? "" : R"("group":)" + JsonString(bag.values[0].text) + ',',
                     JsonString(bag.text));
}

// Each topic's size and top words, and its best documents if there was a corpus to survey.
std::string TopicsAsJson(const formats::TopicModel& model, const ReportOptions& options,
                         const CorpusSurvey& survey) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, options.top, options.relevance);
  const auto topic = [&](size_t k) {
    const auto word = [&](size_t i) {
      return fmt::format(R"({{"word":{},"probability":{}}})",
                         JsonString(WordOf(model, terms[k][i])),
                         JsonNumber(Probability(model, sizes, terms[k][i], k)));
    };
    const auto example = [&](size_t i) { return ExampleAsJson(survey.examples[k][i]); };
    return fmt::format(
        R"({{"topic":{},{}"share":{},"alpha":{},"words":{}{}}})", k,
        model.NameOf(k).empty() ? "" : R"("name":)" + JsonString(model.NameOf(k)) + ',',
        JsonNumber(total > 0 ? sizes[k] / total : 0), JsonNumber(model.alpha[k]),
        JsonArray(terms[k].size(), word),
        survey.examples.empty()
            ? ""
            : R"(,"documents":)" + JsonArray(survey.examples[k].size(), example));
  };
  return fmt::format(R"({{"documents":{},"terms":{},"tokens":{:.0f},"eta":{},"topics":{}}})"
                     "\n",
                     model.documents, model.terms, total, JsonNumber(model.eta),
                     JsonArray(model.topics, topic, ",\n"));
}

// The arguments of pyLDAvis.prepare. Documents without a known word are left out.
void WritePyLdaVis(const formats::TopicModel& model, BagReader documents,
                   const formats::ByteSink& sink) {
  std::vector<double> lengths;
  std::vector<double> frequencies(model.terms);
  documents.ForEachInferred([&](const Bag& bag) {
    if (bag.terms.empty()) return;
    sink(lengths.empty() ? R"({"doc_topic_dists":[)" : ",\n");
    sink(JsonArray(model.topics, [&](size_t k) { return JsonNumber(bag.theta[k]); }));
    lengths.push_back(TokensOf(bag.terms));
    for (const TermWeight& entry : bag.terms) frequencies[entry.term] += entry.weight;
  });
  if (lengths.empty()) throw formats::NoData("no document has any of the model's words");

  const std::vector<double> sizes = TopicSizes(model);
  for (size_t k = 0; k < model.topics; ++k) {
    sink(k == 0 ? "],\n\"topic_term_dists\":[" : ",\n");
    sink(JsonArray(model.terms,
                   [&](size_t term) { return JsonNumber(Probability(model, sizes, term, k)); }));
  }
  sink("],\n\"doc_lengths\":" +
       JsonArray(lengths.size(), [&](size_t i) { return JsonNumber(lengths[i]); }));
  sink(",\n\"vocab\":" +
       JsonArray(model.terms, [&](size_t term) { return JsonString(WordOf(model, term)); }));
  sink(",\n\"term_frequency\":" +
       JsonArray(model.terms, [&](size_t term) { return JsonNumber(frequencies[term]); }));
  sink("}\n");
}

// A word that would not read as one word is quoted.
std::string Label(const formats::TopicModel& model, uint32_t term) {
  const std::string word = WordOf(model, term);
  const auto is_space_or_control = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  return std::any_of(word.begin(), word.end(), is_space_or_control) ? formats::Quote(word)
                                                                    : formats::Printable(word);
}

void WriteTopWords(const formats::TopicModel& model, const ReportOptions& options,
                   const formats::ByteSink& sink) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, options.top, options.relevance);
  const bool is_csv = options.table == data::FileFormat::kCsv;
  if (is_csv) sink(TableRow(options.table, {"topic", "share", "words", "name"}));
  for (size_t k = 0; k < terms.size(); ++k) {
    std::string words;
    for (const uint32_t term : terms[k]) words += (words.empty() ? "" : " ") + Label(model, term);
    const double share = total > 0 ? sizes[k] / total : 0;
    if (is_csv) {
      sink(TableRow(options.table,
                    {std::to_string(k), ScoreCell(share), words, std::string(model.NameOf(k))}));
      continue;
    }
    const bool needs_guard = words.starts_with('"') || formats::OpensLikeFormula(words);
    if (!model.names.empty())
      formats::AppendTsvField(words += '\t', formats::Printable(model.names[k]));
    sink(fmt::format("{}\t{:.1f}%\t{}{}\n", k, 100 * share, needs_guard ? "\\" : "", words));
  }
}

void WriteProbabilities(const formats::TopicModel& model, const formats::ByteSink& sink) {
  const std::vector<double> sizes = TopicSizes(model);
  sink(formats::FormatArrayHeader(model.topics, model.terms, model.words_checksum));
  std::vector<double> column(model.topics);
  std::string text;
  for (uint32_t term = 0; term < model.terms; ++term) {
    for (size_t k = 0; k < column.size(); ++k) column[k] = Probability(model, sizes, term, k);
    text.clear();
    formats::AppendArrayValues(column, text);
    sink(text);
  }
}

void WritePrevalence(const formats::TopicModel& model, const ReportOptions& options,
                     const CorpusSurvey& survey, const formats::ByteSink& sink) {
  constexpr int kDigits = 5;
  std::vector<std::string> labels(model.topics);
  for (size_t k = 0; const std::vector<uint32_t>& terms : TopTerms(model, 3, options.relevance)) {
    for (const uint32_t term : terms)
      labels[k] += (labels[k].empty() ? "" : " ") + WordOf(model, term);
    if (!model.NameOf(k).empty()) labels[k] = model.NameOf(k);
    ++k;
  }
  std::vector<std::string> header = {"topic", "name", "documents", "share", "low", "high"};
  const std::string& over = options.survey.over;
  header.insert(header.begin(), std::ranges::count(header, over) > 0 ? "group" : over);
  sink(TableRow(options.table, header));
  for (const auto& [group, place, prevalence] : survey.groups) {
    for (size_t k = 0; k < model.topics; ++k) {
      const auto [share, low, high] = prevalence.Of(k);
      sink(TableRow(
          options.table,
          {group, std::to_string(k), labels[k], std::to_string(prevalence.documents()),
           JsonNumber(share, kDigits), JsonNumber(low, kDigits), JsonNumber(high, kDigits)}));
    }
  }
}

}  // namespace

void WriteReport(const std::string& model_path, ReportOptions options,
                 const formats::ByteSink& sink, data::Context& context) {
  using enum ReportFormat;
  constexpr size_t kMaxGroupsOnPage = 5000;
  constexpr size_t kMaxShares = 50'000'000;
  const formats::TopicModel model = OpenTopicModel(model_path, context);
  if (options.top == 0) options.top = options.format == kHtml ? 30 : 10;
  if (options.format == kPrevalence) options.survey.top_documents = 0;
  const auto survey = [&] {
    if (options.survey.corpus.records.paths[0].empty()) return CorpusSurvey();
    const size_t max_groups =
        std::min(kMaxShares / model.topics, options.format == kHtml ? kMaxGroupsOnPage : SIZE_MAX);
    return SurveyCorpus(model, options.survey, max_groups, context);
  };
  switch (options.format) {
    case kText:
      return WriteTopWords(model, options, sink);
    case kJson:
      return sink(TopicsAsJson(model, options, survey()));
    case kHtml: {
      const CorpusSurvey found = survey();
      const std::string title = std::filesystem::path(io::DisplayName(model_path)).filename();
      return sink(FillTopicsPage({title, TopicsAsJson(model, options, found), options.top,
                                  options.relevance, options.survey.over},
                                 model, found));
    }
    case kPyLdaVis:
      return WritePyLdaVis(model, BagReader(options.survey.corpus, model, context), sink);
    case kMatrixMarket:
      return WriteProbabilities(model, sink);
    case kPrevalence:
      return WritePrevalence(model, options, survey(), sink);
  }
}

}  // namespace latent::lda
