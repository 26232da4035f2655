#include "lib/lda/files/json_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "formats/json_record.h"
#include "formats/text.h"
#include "lib/lda/topics.h"
#include "lib/lda/variational/inference.h"

namespace latent::lda {
namespace {

using formats::JsonString;
using Bags = std::span<const Bag>;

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
  examples.insert(
      place, {share, fmt::format(R"({{"id":{},"share":{},"text":{}}})", JsonString(bag.id.text),
                                 JsonNumber(share), JsonString(bag.opening))});
  examples.resize(std::min(examples.size(), most));
}

// Calls use(bag, shares), in order, for each document that has a known word.
template <class Use>
void ForEachFit(const formats::TopicModel& model, BagReader& documents, parallel::ThreadPool& pool,
                const Use& use) {
  Inferrer inferrer(model, pool.size());
  const auto infer = [&](Bags bags, std::vector<float>& shares, int worker) {
    inferrer.AllShares(bags, worker, shares);
  };
  documents.Run<std::vector<float>>(infer, [&](Bags bags, std::span<const float> shares) {
    for (size_t i = 0; i < bags.size(); ++i) {
      if (!bags[i].terms.empty()) use(bags[i], shares.subspan(i * model.topics, model.topics));
    }
  });
}

}  // namespace

std::string TopicsAsJson(const formats::TopicModel& model, ReportSizes most, BagReader* documents,
                         parallel::ThreadPool& pool) {
  std::vector<std::vector<Example>> examples(model.topics);
  if (documents != nullptr) {
    ForEachFit(model, *documents, pool, [&](const Bag& bag, std::span<const float> shares) {
      for (size_t k = 0; k < shares.size(); ++k) Offer(bag, shares[k], most.documents, examples[k]);
    });
  }
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, most.words);
  const auto topic = [&](size_t k) {
    const auto word = [&](size_t i) {
      return fmt::format(R"({{"word":{},"probability":{}}})",
                         JsonString(WordOf(model, terms[k][i])),
                         JsonNumber(Probability(model, sizes, terms[k][i], k)));
    };
    const auto example = [&](size_t i) { return examples[k][i].json; };
    return fmt::format(
        R"({{"topic":{},"share":{},"alpha":{},"words":{}{}}})", k,
        JsonNumber(total > 0 ? sizes[k] / total : 0), JsonNumber(model.alpha[k]),
        Array(terms[k].size(), word),
        documents != nullptr ? R"(,"documents":)" + Array(examples[k].size(), example) : "");
  };
  return fmt::format(R"({{"documents":{},"terms":{},"tokens":{:.0f},"eta":{},"topics":{}}})"
                     "\n",
                     model.documents, model.terms, total, JsonNumber(model.eta),
                     Array(model.topics, topic, ",\n"));
}

void WritePyLdaVis(const formats::TopicModel& model, BagReader& documents,
                   parallel::ThreadPool& pool, const formats::ByteSink& sink) {
  std::vector<double> lengths;
  std::vector<double> frequencies(model.terms);
  ForEachFit(model, documents, pool, [&](const Bag& bag, std::span<const float> shares) {
    sink(lengths.empty() ? R"({"doc_topic_dists":[)" : ",\n");
    sink(Array(shares.size(), [&](size_t k) { return JsonNumber(shares[k]); }));
    lengths.push_back(bag.Tokens());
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

}  // namespace latent::lda
