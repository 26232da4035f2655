#include "lib/lda/files/write_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include "formats/html_page.h"
#include "formats/json_record.h"
#include "formats/lda/matrix_market.h"
#include "formats/table.h"
#include "formats/text.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using formats::JsonString;

std::string JsonNumber(double number) {
  constexpr int kDigits = 7;
  std::string json;
  formats::AppendGeneral(json, number, kDigits);
  return json;
}

// The array of item(i), each of which is JSON, for every i below `count`.
template <class Item>
std::string Array(size_t count, const Item& item, std::string_view separator = ",") {
  std::string json = "[";
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) json += separator;
    json += item(i);
  }
  return json + "]";
}

struct Example {
  float share;
  std::string json;
};

// Keeps `examples` in order of falling share, and the earlier of equals.
void Offer(const Bag& bag, float share, size_t most, std::vector<Example>& examples) {
  if (examples.size() == most && share <= examples.back().share) return;
  const auto place = std::find_if(examples.begin(), examples.end(),
                                  [&](const Example& other) { return other.share < share; });
  examples.insert(place,
                  {share, fmt::format(R"({{"id":{},"share":{},"text":{}}})", JsonString(bag.id),
                                      JsonNumber(share), JsonString(bag.opening))});
  examples.resize(std::min(examples.size(), most));
}

// Each topic's size and top words, and those of any `documents` that it has the largest shares of.
std::string TopicsAsJson(const formats::TopicModel& model, const ReportOptions& options,
                         std::optional<BagReader>& documents) {
  std::vector<std::vector<Example>> examples(model.topics);
  if (documents) {
    documents->ForEachInferred([&](const Bag& bag) {
      if (bag.terms.empty()) return;
      for (size_t k = 0; k < model.topics; ++k)
        Offer(bag, bag.theta[k], options.top_documents, examples[k]);
    });
  }
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, options.top);
  const auto topic = [&](size_t k) {
    const auto word = [&](size_t i) {
      return fmt::format(R"({{"word":{},"probability":{}}})",
                         JsonString(WordOf(model, terms[k][i])),
                         JsonNumber(Probability(model, sizes, terms[k][i], k)));
    };
    const auto example = [&](size_t i) { return examples[k][i].json; };
    return fmt::format(R"({{"topic":{},"share":{},"alpha":{},"words":{}{}}})", k,
                       JsonNumber(total > 0 ? sizes[k] / total : 0), JsonNumber(model.alpha[k]),
                       Array(terms[k].size(), word),
                       documents ? R"(,"documents":)" + Array(examples[k].size(), example) : "");
  };
  return fmt::format(R"({{"documents":{},"terms":{},"tokens":{:.0f},"eta":{},"topics":{}}})"
                     "\n",
                     model.documents, model.terms, total, JsonNumber(model.eta),
                     Array(model.topics, topic, ",\n"));
}

// The arguments of pyLDAvis.prepare. Documents without a known word are left out.
void WritePyLdaVis(const formats::TopicModel& model, BagReader& documents,
                   const formats::ByteSink& sink) {
  std::vector<double> lengths;
  std::vector<double> frequencies(model.terms);
  documents.ForEachInferred([&](const Bag& bag) {
    if (bag.terms.empty()) return;
    sink(lengths.empty() ? R"({"doc_topic_dists":[)" : ",\n");
    sink(Array(model.topics, [&](size_t k) { return JsonNumber(bag.theta[k]); }));
    lengths.push_back(TokensOf(bag.terms));
    for (const TermWeight& entry : bag.terms) frequencies[entry.term] += entry.weight;
  });
  if (lengths.empty()) throw std::runtime_error("no document has any of the model's words");

  const std::vector<double> sizes = TopicSizes(model);
  for (size_t k = 0; k < model.topics; ++k) {
    sink(k == 0 ? "],\n\"topic_term_dists\":[" : ",\n");
    sink(Array(model.terms,
               [&](size_t term) { return JsonNumber(Probability(model, sizes, term, k)); }));
  }
  sink("],\n\"doc_lengths\":" +
       Array(lengths.size(), [&](size_t i) { return JsonNumber(lengths[i]); }));
  sink(",\n\"vocab\":" +
       Array(model.terms, [&](size_t term) { return JsonString(WordOf(model, term)); }));
  sink(",\n\"term_frequency\":" +
       Array(model.terms, [&](size_t term) { return JsonNumber(frequencies[term]); }));
  sink("}\n");
}

// A word that would not read as one word is quoted.
std::string Label(const formats::TopicModel& model, uint32_t term) {
  const std::string word = WordOf(model, term);
  const auto is_space_or_control = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  return std::any_of(word.begin(), word.end(), is_space_or_control) ? formats::Quote(word)
                                                                    : formats::Printable(word);
}

void WriteTopWords(const formats::TopicModel& model, size_t most, const formats::ByteSink& sink) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, most);
  for (size_t k = 0; k < terms.size(); ++k) {
    std::string words;
    for (const uint32_t term : terms[k]) words += (words.empty() ? "" : " ") + Label(model, term);
    const bool needs_guard = words.starts_with('"') || formats::OpensLikeFormula(words);
    sink(fmt::format("{}\t{:.1f}%\t{}{}\n", k, total > 0 ? 100 * sizes[k] / total : 0,
                     needs_guard ? "\\" : "", words));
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

// One page that loads nothing from anywhere.
constexpr std::string_view kPage =
#include "lib/lda/files/write_report.html.inc"
    ;

void WriteHtmlReport(const std::string& title, const std::string& topics_json,
                     const formats::ByteSink& sink) {
  sink(formats::FillPage(kPage, '[' + formats::JsonString(title) + ',' + topics_json + ']'));
}

}  // namespace

void WriteReport(const std::string& model_path, ReportOptions options,
                 const formats::ByteSink& sink, data::Context& context) {
  const formats::TopicModel model = OpenTopicModel(model_path, context);
  if (options.top == 0) options.top = options.format == ReportFormat::kHtml ? 30 : 10;
  std::optional<BagReader> documents;
  if (!options.corpus.records.paths[0].empty()) documents.emplace(options.corpus, model, context);
  switch (options.format) {
    case ReportFormat::kText:
      return WriteTopWords(model, options.top, sink);
    case ReportFormat::kJson:
      return sink(TopicsAsJson(model, options, documents));
    case ReportFormat::kHtml:
      return WriteHtmlReport(std::filesystem::path(io::DisplayName(model_path)).filename().string(),
                             TopicsAsJson(model, options, documents), sink);
    case ReportFormat::kPyLdaVis:
      return WritePyLdaVis(model, documents.value(), sink);
    case ReportFormat::kMatrixMarket:
      return WriteProbabilities(model, sink);
  }
}

}  // namespace latent::lda
