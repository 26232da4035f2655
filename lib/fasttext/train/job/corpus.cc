#include "lib/fasttext/train/job/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/remedy.h"
#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::fasttext {
namespace {

constexpr size_t kVocabularyParts = 64;

// Refuses two different names of labels that have one key.
struct TwinCheck {
  void Add(std::string_view name, const std::string& key) {
    const std::string& first = names.emplace(key, name).first->second;
    if (first == name) return;
    throw data::DataError(
        corpus,
        fmt::format("the labels {} and {} {}", formats::Quote(first), formats::Quote(name), fault),
        remedy);
  }

  std::string_view corpus;
  const char* fault;
  const char* remedy;
  std::unordered_map<std::string, std::string> names;
};

void RequireSomethingToLearn(const Corpus& corpus, const TrainOptions& options) {
  const auto refuse = [&](bool is_wrong, const std::string& cause, const char* remedy = "") {
    if (is_wrong) throw data::DataError(corpus.name, cause, remedy);
  };
  const auto& words = corpus.vocabulary->words();
  const auto& labels = corpus.vocabulary->labels();
  const formats::FastTextSettings settings = options.Settings();
  const bool supervised = options.is_supervised();
  if (corpus.size.tokens == 0) throw data::NoDataIn(corpus.name, "is empty");
  refuse(supervised && labels.empty() && options.min_count_label > 1,
         fmt::format("no label occurs {} times", options.min_count_label), "lower -minCountLabel");
  refuse(supervised && labels.empty(),
         "has no labels: no word starts with " + formats::Quote(options.label),
         "set the prefix with -label, or name their field with --label-field");
  // fastText is content to learn from the ends of lines alone.
  const bool has_words = std::ranges::any_of(words, [&](const formats::CountedToken& word) {
    return options.exact || word.text != kEndOfLine;
  });
  refuse(!has_words && settings.min_count <= 1, "has no words to learn from");
  refuse(!has_words && !(supervised && settings.has_ngrams()),
         fmt::format("no word occurs {} times", settings.min_count), "lower -minCount");
  refuse((supervised ? labels : words).size() == 1 && !corpus.start.base &&
             settings.loss == formats::Loss::kNegativeSampling,
         supervised ? "has one label" : "has one frequent word", "-loss ns needs at least two");
}

}  // namespace

Corpus CountCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   Start start) {
  const bool is_sequential = options.is_sequential(context.threads);
  if (!is_sequential && options.lr > kMaxRate)
    throw formats::OptionError(fmt::format("a rate above {} spoils the model", kMaxRate),
                               "lower -lr");
  const size_t parts = is_sequential ? 1 : kVocabularyParts;
  TrainingText::Options shape{.cuts_lines = !options.needs_whole_lines()};
  if (options.shuffles(context.threads)) shape.shuffle_seed = options.seed;
  Corpus corpus{source.name, TrainingText(context.temp_dir, shape),
                std::make_shared<Vocabulary>(options.label, parts), std::move(start)};
  TwinCheck merged{source.name, "cannot be told apart", "rename one of them"};
  const auto count_lines = [](size_t& lines, const ExampleBlock& block, int /*worker*/) {
    lines = formats::CountLineFeeds(block.lines);
  };
  const auto keep = [&](size_t lines, const ExampleBlock& block) {
    for (const std::string& name : block.spellings) merged.Add(name, LabelToken(name));
    corpus.text.Append(block.lines);
    corpus.size.examples += lines;
    context.observer().Advance({"reading", corpus.size.examples, "lines", block.fraction});
  };
  source.Read<size_t>(context.pool(), count_lines, keep);
  corpus.text.Finish();

  Vocabulary& vocabulary = *corpus.vocabulary;
  vocabulary.Count(corpus.text, context);
  vocabulary.Prune(options.Settings().min_count, options.min_count_label, context.pool());
  corpus.size.tokens = vocabulary.tokens();
  corpus.size.labels = vocabulary.labels().size();
  RequireSomethingToLearn(corpus, options);
  context.observer().Note(fmt::format("{} tokens, {} words, {} labels", corpus.size.tokens,
                                      vocabulary.words().size(), corpus.size.labels));
  return corpus;
}

Corpus BuildCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   Start start) {
  Corpus corpus = CountCorpus(source, options, context, std::move(start));
  Vocabulary& vocabulary = *corpus.vocabulary;
  if (options.Rules().checked) {
    TwinCheck twins{source.name, "are two spellings of one", "use only one, or train with --exact"};
    const auto check = [&](const std::vector<formats::CountedToken>& labels) {
      for (const formats::CountedToken& label : labels) {
        const std::string_view name = label.text.substr(options.label.size());
        twins.Add(name, LabelKey(name));
      }
    };
    if (corpus.start.base) check(corpus.start.base->parts().labels);
    check(vocabulary.labels());
  }
  // Each pretrained word counts as one more occurrence, which also brings back one that was rare.
  if (const auto& pretrained = corpus.start.pretrained; pretrained && !pretrained->words.empty()) {
    vocabulary.Count(std::vector<Token>(pretrained->words.begin(), pretrained->words.end()));
    vocabulary.Prune(1, 0, context.pool());
  }
  return corpus;
}

}  // namespace latent::fasttext
