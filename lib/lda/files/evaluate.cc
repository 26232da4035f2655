#include "lib/lda/files/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/evaluate/coherence.h"
#include "lib/lda/evaluate/joint_terms.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/surges.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using Cell = ScoreTable::Cell;

constexpr size_t kShownWords = 5;

struct TestDocuments {
  void Add(const Bag& bag, const JointTerms& terms) {
    for (const TermWeight& entry : bag.terms) {
      usage.Add(entry);
      if (entry.weight == std::floor(entry.weight)) continue;
      throw formats::JobError(
          fmt::format("test document {} has the weight {}; perplexity needs whole counts",
                      formats::Quote(bag.id), entry.weight));
    }
    for (const auto& [word, weight] : bag.unknown)
      usage.Add({terms.all().terms + unknown.Add(word), weight});
    const std::span scored(bag.terms.begin(), std::ranges::lower_bound(bag.terms, shared.terms(),
                                                                       {}, &TermWeight::term));
    if (!scored.empty()) shared.Append({0, scored});
  }

  Corpus shared;    // Over the terms of every model, without the documents that have none.
  TermUsage usage;  // Of the joint terms, and then of the unknown words.
  formats::StringTable unknown;
  bool has_words = false;  // A matrix without a dictionary cannot show unknown ones.
};

// Adds the documents of a file to whichever of the two is not null.
void ReadDocuments(const std::string& path, BagInputs inputs, const JointTerms& terms,
                   TestDocuments* test, TermSequences* reference, data::Context& context) {
  inputs.records.paths = {path};
  BagReader reader(inputs, terms.all(), context,
                   {.sequence = reference != nullptr,
                    .unknown_words = test != nullptr,
                    .columns = &terms.shared()});
  if (test != nullptr)
    test->has_words = !terms.all().words.empty() && (!reader.is_matrix() || !inputs.vocab.empty());
  const auto append = [&](std::span<const Bag> bags, std::string_view /*text*/) {
    for (const Bag& bag : bags) {
      if (test != nullptr) test->Add(bag, terms);
      if (reference == nullptr) continue;
      reader.is_matrix() ? reference->AppendBag(bag.terms) : reference->Append(bag.sequence);
    }
  };
  reader.Run([](auto&&... /*nothing to do in parallel*/) {}, append);
}

Cell CellOf(const std::optional<CoherenceScores>& scores, double CoherenceScores::*which) {
  return Cell::Number(scores ? std::optional((*scores).*which) : std::nullopt);
}

// What only held-out documents can tell of a model.
struct TestScores {
  std::optional<double> perplexity;
  std::optional<double> bound;
  std::optional<double> unknown;
  std::optional<double> drift;
  std::vector<std::string> surging;
};

// `whole` is the `own` model over all the joint terms, and `shared` over those of every model.
TestScores ScoreOn(const TestDocuments& test, const formats::TopicModel& whole,
                   const formats::TopicModel& shared, const formats::TopicModel& own, Split split,
                   data::Context& context) {
  TestScores scores{CompletionPerplexity(shared, test.shared, split, context.pool())};
  if (!shared.alpha.empty())
    scores.bound = VariationalBound(shared, test.shared, context).per_token();
  const std::vector<double> past = TermTotals(whole);
  const std::vector<double>& tokens = test.usage.tokens;
  double known = 0;
  for (size_t term = 0; term < past.size(); ++term) known += past[term] > 0 ? tokens[term] : 0;
  if (test.has_words) scores.unknown = 1 - known / std::reduce(tokens.begin(), tokens.end());
  // Another trainer's matrix has probabilities, and not counts.
  if (own.alpha.empty() || (own.token_rules && own.token_rules->tfidf)) return scores;
  double rare_tokens = 0;
  for (const formats::WaitingWord& word : own.waiting.words) rare_tokens += word.documents;
  const Drift drift = MeasureDrift(past, rare_tokens, test.usage);
  scores.drift = drift.share;
  for (const uint32_t term :
       std::span(drift.terms).first(std::min(drift.terms.size(), kShownWords))) {
    scores.surging.push_back(term < whole.terms ? WordOf(whole, term)
                                                : std::string(test.unknown[term - whole.terms]));
  }
  return scores;
}

std::vector<Cell> ModelRow(const std::string& name, uint32_t topics, uint32_t unscored_terms,
                           const Coherence& coherence, const TestScores& test) {
  return {Cell::Text(name),
          Cell::Number(topics, 0),
          Cell::Number(test.perplexity, 1),
          CellOf(coherence.mean, &CoherenceScores::npmi),
          CellOf(coherence.mean, &CoherenceScores::umass),
          Cell::Number(coherence.diversity),
          Cell::Number(test.bound),
          Cell::Number(coherence.missing_words, 0),
          Cell::Number(unscored_terms, 0),
          CellOf(coherence.mean, &CoherenceScores::c_v),
          Cell::Number(test.unknown),
          Cell::Number(test.drift),
          Cell::Words(test.surging)};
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

void AddTopicRows(const std::string& name, const formats::TopicModel& model,
                  const std::vector<std::vector<uint32_t>>& top_terms, const Coherence& coherence,
                  ScoreTable& table) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  for (size_t k = 0; k < model.topics; ++k) {
    const std::span<const uint32_t> terms = top_terms[k];
    const std::optional<CoherenceScores>& scores = coherence.of_topics[k];
    table.rows.push_back(
        {Cell::Text(name), Cell::Number(k, 0), Cell::Text(model.NameOf(k)),
         Cell::Number(total > 0 ? sizes[k] / total : 0), CellOf(scores, &CoherenceScores::c_v),
         CellOf(scores, &CoherenceScores::npmi), CellOf(scores, &CoherenceScores::umass),
         Cell::Number(Exclusivity(model, sizes, terms, k)),
         Cell::Words(WordsOf(model, terms.first(std::min(terms.size(), kShownWords))))});
  }
}

std::vector<std::string> Columns(bool per_topic) {
  if (per_topic)
    return {"model", "topic", "name", "share", "c_v", "npmi", "umass", "exclusivity", "words"};
  return {"model",         "topics",         "perplexity", "npmi",    "umass", "diversity", "bound",
          "missing_words", "unscored_terms", "c_v",        "unknown", "drift", "surging"};
}

}  // namespace

ScoreTable Evaluate(const std::vector<std::string>& model_paths, const BagInputs& reading,
                    const EvalOptions& options, data::Context& context) {
  std::vector<formats::TopicModel> models;
  std::vector<std::string> names;
  for (const std::string& path : model_paths) {
    models.push_back(OpenAnyTopics(path, context));
    names.push_back(io::DisplayName(path));
  }
  const JointTerms terms(models, names);
  const uint32_t shared = terms.shared().terms;
  if (shared == 0)
    throw formats::JobError("the models have no word in common, and cannot be compared");
  TestDocuments test{Corpus(shared, context.temp_dir), TermUsage(terms.all().terms),
                     formats::StringTable()};
  TermSequences reference(context.temp_dir);
  if (!options.test.empty())
    ReadDocuments(options.test, reading, terms, &test,
                  options.reference.empty() ? &reference : nullptr, context);
  if (!options.reference.empty())
    ReadDocuments(options.reference, reading, terms, nullptr, &reference, context);

  ScoreTable table{Columns(options.per_topic)};
  for (size_t i = 0; i < models.size(); ++i) {
    const formats::TopicModel whole = terms.Over(i, terms.all().terms);
    const std::vector<std::vector<uint32_t>> top_terms = TopTerms(whole, options.top);
    const Coherence coherence = MeasureCoherence(top_terms, reference, context.pool());
    if (options.per_topic) {
      AddTopicRows(names[i], whole, top_terms, coherence, table);
    } else {
      const TestScores scores = options.test.empty() ? TestScores()
                                                     : ScoreOn(test, whole, terms.Over(i, shared),
                                                               models[i], options.split, context);
      table.rows.push_back(
          ModelRow(names[i], whole.topics, models[i].terms - shared, coherence, scores));
    }
    context.observer().Advance({.phase = "scoring",
                                .done = i + 1,
                                .unit = "models",
                                .fraction = (i + 1.0) / models.size()});
  }
  return table;
}

}  // namespace latent::lda
