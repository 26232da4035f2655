#include "lib/lda/files/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/evaluate/coherence.h"
#include "lib/lda/files/table_row.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

// Training on from a model appends any new words to its own. Such models are cut back to the words
// that all have, so that they are scored on the same tokens and spend no probability on others.
void KeepSharedTerms(std::vector<formats::TopicModel>& models) {
  const formats::TopicModel& least = *std::ranges::min_element(
      models, {}, [](const auto& model) { return model.words.empty() ? UINT32_MAX : model.terms; });
  for (formats::TopicModel& model : models) {
    if (model.words.size() <= least.words.size() ||
        !std::equal(least.words.begin(), least.words.end(), model.words.begin())) {
      continue;
    }
    model.terms = least.terms;
    model.counts = model.counts.first(size_t{model.terms} * model.topics);
    model.words = least.words;
    model.words_checksum = least.words_checksum;
  }
}

// Returns the model to read the test documents with: the first that has words, if any has.
const formats::TopicModel& RequireComparable(const std::vector<formats::TopicModel>& models,
                                             const std::vector<std::string>& paths) {
  size_t chosen = 0;
  for (size_t i = 1; i < models.size(); ++i) {
    const bool both_have_words = !models[i].words.empty() && !models[chosen].words.empty();
    const bool both_have_checksums = models[i].words_checksum && models[chosen].words_checksum;
    if (models[i].terms != models[chosen].terms ||
        (both_have_checksums && models[i].words_checksum != models[chosen].words_checksum) ||
        (both_have_words && models[i].words != models[chosen].words)) {
      throw data::DataError(
          io::DisplayName(paths[i]),
          fmt::format("its {} terms are not the {} of {}, so their scores cannot be compared",
                      models[i].terms, models[chosen].terms, io::DisplayName(paths[chosen])));
    }
    if (models[chosen].words.empty()) chosen = i;
  }
  return models[chosen];
}

struct Documents {
  std::optional<Corpus> test;  // Without those that have no known word.
  TermSequences reference;
};

void AppendCounts(const Bag& bag, Corpus& corpus) {
  for (const TermWeight& entry : bag.terms) {
    if (entry.weight == std::floor(entry.weight)) continue;
    throw std::runtime_error(
        fmt::format("test document {} has the weight {}; perplexity needs whole counts",
                    formats::Quote(bag.id), entry.weight));
  }
  if (!bag.terms.empty()) corpus.Append({0, bag.terms});
}

// Adds the documents of a file to whichever of the two is not null.
void ReadDocuments(const std::string& path, BagInputs inputs, const formats::TopicModel& model,
                   Corpus* test, TermSequences* reference, data::Context& context) {
  inputs.records.paths = {path};
  BagReader reader(inputs, model, context, {.sequence = reference != nullptr});
  const auto append = [&](std::span<const Bag> bags, std::string_view /*text*/) {
    for (const Bag& bag : bags) {
      if (test != nullptr) AppendCounts(bag, *test);
      if (reference == nullptr) continue;
      reader.is_matrix() ? reference->AppendBag(bag.terms) : reference->Append(bag.sequence);
    }
  };
  reader.Run([](auto&&... /*nothing to do in parallel*/) {}, append);
}

Documents ReadDocuments(const BagInputs& reading, const EvalOptions& options,
                        const formats::TopicModel& model, data::Context& context) {
  Documents documents{.reference = TermSequences(context.temp_dir)};
  if (!options.test.empty()) {
    ReadDocuments(options.test, reading, model,
                  &documents.test.emplace(model.terms, context.temp_dir),
                  options.reference.empty() ? &documents.reference : nullptr, context);
  }
  if (!options.reference.empty())
    ReadDocuments(options.reference, reading, model, nullptr, &documents.reference, context);
  return documents;
}

std::string Cell(const std::optional<CoherenceScores>& scores, double CoherenceScores::*which) {
  return ScoreCell(scores ? std::optional((*scores).*which) : std::nullopt);
}

std::string ModelRow(const std::string& name, const formats::TopicModel& model, uint32_t all_terms,
                     const Documents& documents, const EvalOptions& options,
                     data::Context& context) {
  const std::optional<Corpus>& test = documents.test;
  const std::string perplexity =
      test
          ? fmt::format("{:.1f}", CompletionPerplexity(model, *test, options.split, context.pool()))
          : "NA";
  const Coherence coherence =
      MeasureCoherence(TopTerms(model, options.top), documents.reference, context.pool());
  std::optional<double> bound;
  if (test && !model.alpha.empty()) bound = VariationalBound(model, *test, context).per_token();
  return TableRow(
      options.format,
      {name, std::to_string(model.topics), perplexity, Cell(coherence.mean, &CoherenceScores::npmi),
       Cell(coherence.mean, &CoherenceScores::umass), ScoreCell(coherence.diversity),
       ScoreCell(bound), std::to_string(coherence.missing_words),
       std::to_string(all_terms - model.terms), Cell(coherence.mean, &CoherenceScores::c_v)});
}

// The mean share that the topic has of its top terms' probabilities in all topics.
std::optional<double> Exclusivity(const formats::TopicModel& model, std::span<const double> sizes,
                                  std::span<const uint32_t> terms, size_t topic) {
  if (terms.empty()) return std::nullopt;
  double sum = 0;
  for (const uint32_t term : terms) {
    double in_all = 0;
    for (size_t k = 0; k < model.topics; ++k) in_all += Probability(model, sizes, term, k);
    sum += Probability(model, sizes, term, topic) / in_all;
  }
  return sum / terms.size();
}

std::string TopicRows(const std::string& name, const formats::TopicModel& model,
                      const Documents& documents, const EvalOptions& options,
                      data::Context& context) {
  constexpr size_t kShownWords = 5;
  const std::vector<std::vector<uint32_t>> terms = TopTerms(model, options.top);
  const Coherence coherence = MeasureCoherence(terms, documents.reference, context.pool());
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  std::string rows;
  for (size_t k = 0; k < model.topics; ++k) {
    std::string words;
    for (size_t i = 0; i < std::min(terms[k].size(), kShownWords); ++i)
      words += (i > 0 ? " " : "") + WordOf(model, terms[k][i]);
    const std::optional<CoherenceScores>& scores = coherence.of_topics[k];
    rows +=
        TableRow(options.format,
                 {name, std::to_string(k), std::string(model.NameOf(k)),
                  ScoreCell(total > 0 ? sizes[k] / total : 0), Cell(scores, &CoherenceScores::c_v),
                  Cell(scores, &CoherenceScores::npmi), Cell(scores, &CoherenceScores::umass),
                  ScoreCell(Exclusivity(model, sizes, terms[k], k)), words});
  }
  return rows;
}

}  // namespace

void Evaluate(const std::vector<std::string>& model_paths, const BagInputs& reading,
              const EvalOptions& options, const formats::ByteSink& sink, data::Context& context) {
  std::vector<formats::TopicModel> models;
  std::vector<uint32_t> all_terms(model_paths.size());
  for (size_t i = 0; i < model_paths.size(); ++i)
    all_terms[i] = models.emplace_back(OpenAnyTopics(model_paths[i], context)).terms;
  KeepSharedTerms(models);
  const Documents documents =
      ReadDocuments(reading, options, RequireComparable(models, model_paths), context);

  sink(options.per_topic ? TableRow(options.format, {"model", "topic", "name", "share", "c_v",
                                                     "npmi", "umass", "exclusivity", "words"})
                         : TableRow(options.format,
                                    {"model", "topics", "perplexity", "npmi", "umass", "diversity",
                                     "bound", "missing_words", "unscored_terms", "c_v"}));
  for (size_t i = 0; i < models.size(); ++i) {
    const std::string name = io::DisplayName(model_paths[i]);
    sink(options.per_topic ? TopicRows(name, models[i], documents, options, context)
                           : ModelRow(name, models[i], all_terms[i], documents, options, context));
    context.observer().Advance({.phase = "scoring",
                                .done = i + 1,
                                .unit = "models",
                                .fraction = (i + 1.0) / models.size()});
  }
}

}  // namespace latent::lda
