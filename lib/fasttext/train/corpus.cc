#include "lib/fasttext/train/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::fasttext {
namespace {

// Removes about `bytes` from the front of `text`, up to the end of a token, and returns them.
std::string_view TakePiece(std::string_view& text, size_t bytes) {
  const char* end =
      std::find_if(text.begin() + std::min(bytes, text.size()), text.end(), IsSeparator);
  const std::string_view piece(text.begin(), end);
  text.remove_prefix(piece.size());
  return piece;
}

struct Job {
  std::vector<Token> tokens;
  std::string_view untokenized;  // The rest of a very long line, whose tokens would fill memory.

  void TokenizePiece() {
    tokens.clear();
    ForEachToken(TakePiece(untokenized, 4 * ExampleBlock::kBytes),
                 [&](const Token& token) { tokens.push_back(token); });
  }
};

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

void RequireSomethingToLearn(const formats::FastTextModel& model, const TrainOptions& options,
                             const std::string& name) {
  const auto refuse = [&](bool is_wrong, const std::string& cause, const char* remedy = "") {
    if (is_wrong) throw data::DataError(name, cause, remedy);
  };
  const formats::FastTextSettings settings = options.Settings();
  const bool supervised = options.is_supervised();
  refuse(model.training_tokens == 0, "is empty");
  refuse(supervised && model.labels.empty() && options.min_count_label > 1,
         fmt::format("no label occurs {} times", options.min_count_label), "lower -minCountLabel");
  refuse(supervised && model.labels.empty(),
         "has no labels: no word starts with " + formats::Quote(options.label),
         "set the prefix with -label, or name their field with --label-field");
  // fastText is content to learn from the ends of lines alone.
  const bool has_words = std::ranges::any_of(model.words, [&](const formats::CountedToken& word) {
    return options.exact || word.text != kEndOfLine;
  });
  refuse(!has_words && settings.min_count <= 1, "has no words to learn from");
  refuse(!has_words && !(supervised && settings.has_ngrams()),
         fmt::format("no word occurs {} times", settings.min_count), "lower -minCount");
  refuse((supervised ? model.labels : model.words).size() == 1 &&
             settings.loss == formats::Loss::kNegativeSampling,
         supervised ? "has one label" : "has one frequent word", "-loss ns needs at least two");
}

}  // namespace

Corpus CountCorpus(const ExampleSource& source, const TrainOptions& options,
                   data::Context& context) {
  const auto shuffle_seed =
      options.shuffles() ? std::optional<uint64_t>(options.seed) : std::nullopt;
  Corpus corpus{source.name, TrainingText(context.temp_dir, shuffle_seed),
                std::make_shared<Vocabulary>(options.label)};
  TwinCheck merged{source.name, "cannot be told apart", "rename one of them"};
  const auto tokenize = [&](Job& job, const ExampleBlock& block, int /*worker*/) {
    job.untokenized = block.lines;
    job.TokenizePiece();
  };
  const auto keep = [&](Job& job, const ExampleBlock& block) {
    for (const std::string& name : block.spellings) merged.Add(name, LabelToken(name));
    for (;; job.TokenizePiece()) {
      corpus.vocabulary->Count(job.tokens);
      if (job.untokenized.empty()) break;
    }
    const size_t piece = options.needs_whole_lines() ? SIZE_MAX : 2 * ExampleBlock::kBytes;
    for (std::string_view rest = block.lines; !rest.empty();)
      corpus.text.Append(TakePiece(rest, piece));
    corpus.size.examples += formats::CountLineFeeds(block.lines);
    context.observer().Advance({"reading", corpus.size.examples, "lines", block.fraction});
  };
  source.Read<Job>(context.pool(), tokenize, keep);
  corpus.text.Finish();
  corpus.vocabulary->Prune(options.Settings().min_count, options.min_count_label);

  formats::FastTextModel model;
  corpus.vocabulary->Describe(model);
  RequireSomethingToLearn(model, options, corpus.name);
  corpus.size.tokens = model.training_tokens;
  corpus.size.labels = model.labels.size();
  context.observer().Note(fmt::format("{} tokens, {} words, {} labels", model.training_tokens,
                                      model.words.size(), model.labels.size()));
  return corpus;
}

Corpus BuildCorpus(const ExampleSource& source, const TrainOptions& options, data::Context& context,
                   formats::WordVectors pretrained) {
  Corpus corpus = CountCorpus(source, options, context);
  if (options.Rules().checked) {
    formats::FastTextModel model;
    corpus.vocabulary->Describe(model);
    TwinCheck twins{source.name, "are two spellings of one", "use only one, or train with --exact"};
    for (const formats::CountedToken& label : model.labels) {
      const std::string_view name = label.text.substr(options.label.size());
      twins.Add(name, LabelKey(name));
    }
  }
  // Each pretrained word counts as one more occurrence, which also brings back one that was rare.
  if (!pretrained.words.empty()) {
    corpus.vocabulary->Count(std::vector<Token>(pretrained.words.begin(), pretrained.words.end()));
    corpus.vocabulary->Prune(1, 0);
  }
  corpus.pretrained = std::move(pretrained);
  return corpus;
}

}  // namespace latent::fasttext
