#include "lib/lda/files/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "formats/table.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/data_error.h"
#include "lib/lda/evaluate/coherence.h"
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

// Documents without a known word are left out.
Corpus ReadTestCorpus(BagReader& documents, uint32_t terms, const std::string& temp_dir) {
  Corpus corpus(terms, temp_dir);
  const auto append = [&](std::span<const Bag> bags, std::string_view /*text*/) {
    for (const Bag& bag : bags) {
      for (const TermWeight& entry : bag.terms) {
        if (entry.weight == std::floor(entry.weight)) continue;
        throw std::runtime_error(
            fmt::format("test document {} has the weight {}; perplexity needs whole counts",
                        formats::Quote(bag.id), entry.weight));
      }
      if (!bag.terms.empty()) corpus.Append({0, bag.terms});
    }
  };
  documents.Run([](auto&&... /*nothing to do in parallel*/) {}, append);
  return corpus;
}

std::string Cell(std::optional<double> value) {
  return value ? fmt::format("{:.4f}", *value) : "NA";
}

std::string Scores(const formats::TopicModel& model, const Corpus& test, const EvalOptions& options,
                   data::Context& context) {
  parallel::ThreadPool& pool = context.pool();
  const double perplexity = CompletionPerplexity(model, test, options.split, pool);
  const Coherence coherence = MeasureCoherence(TopTerms(model, options.top), test, pool);
  const bool has_priors = !model.alpha.empty();
  return fmt::format(
      "{}\t{:.1f}\t{}\t{}\t{}\t{}\t{}", model.topics, perplexity, Cell(coherence.npmi),
      Cell(coherence.umass), Cell(coherence.diversity),
      Cell(has_priors ? std::optional(VariationalBound(model, test, context).per_token())
                      : std::nullopt),
      coherence.missing_words);
}

}  // namespace

void Evaluate(const std::vector<std::string>& model_paths, const BagInputs& test_inputs,
              const EvalOptions& options, const formats::ByteSink& sink, data::Context& context) {
  std::vector<formats::TopicModel> models;
  std::vector<uint32_t> all_terms(model_paths.size());
  for (size_t i = 0; i < model_paths.size(); ++i)
    all_terms[i] = models.emplace_back(OpenAnyTopics(model_paths[i], context)).terms;
  KeepSharedTerms(models);
  const formats::TopicModel& first = RequireComparable(models, model_paths);
  BagReader documents(test_inputs, first, context);
  const Corpus test = ReadTestCorpus(documents, first.terms, context.temp_dir);

  const bool is_csv = options.format == data::FileFormat::kCsv;
  const auto write = [&](std::string_view name, std::string figures) {
    std::string row;
    (is_csv ? formats::AppendCsvCell : formats::AppendTsvField)(row, name);
    if (is_csv) std::ranges::replace(figures, '\t', ',');
    sink(row + figures + '\n');
  };
  write("model",
        "\ttopics\tperplexity\tnpmi\tumass\tdiversity\tbound\tmissing_words\tunscored_terms");
  for (size_t i = 0; i < models.size(); ++i) {
    write(io::DisplayName(model_paths[i]),
          fmt::format("\t{}\t{}", Scores(models[i], test, options, context),
                      all_terms[i] - models[i].terms));
    context.observer().Advance({.phase = "scoring",
                                .done = i + 1,
                                .unit = "models",
                                .fraction = (i + 1.0) / models.size()});
  }
}

}  // namespace latent::lda
