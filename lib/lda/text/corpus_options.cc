#include "lib/lda/text/corpus_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/limits.h"
#include "formats/remedy.h"
#include "lib/lda/text/stop_list.h"
#include "lib/lda/text/stop_words.h"

namespace latent::lda {
namespace {

void Require(bool holds, const std::string& cause, const std::string& remedy = "") {
  if (!holds) throw formats::OptionError(cause, remedy);
}

void Append(std::vector<std::string>& entries, const std::vector<std::string>& more) {
  entries.insert(entries.end(), more.begin(), more.end());
}

formats::TokenRules CutAtSpaces(formats::TokenRules rules) {
  rules.splitting = formats::Splitting::kSpaces;
  rules.keep_case = rules.keep_digits = true;
  return rules;
}

}  // namespace

formats::TopicModel RulesFor(const CorpusOptions& options, const formats::TopicModel* base) {
  Require(options.max_df >= 0 && options.max_terms > 0 && options.max_terms <= formats::kMaxTerms,
          "max_df or max_terms is out of range");
  Require(options.min_npmi >= -1 && options.min_npmi <= 1, "min_npmi must be from -1 to 1");
  Require(base == nullptr || !options.phrases, "a model keeps its own phrases",
          "leave out --phrases");
  formats::TopicModel model =
      base != nullptr ? *base : formats::TopicModel{.token_rules = options.rules};
  if (options.tokenized && (base == nullptr || !base->token_rules))
    model.token_rules = CutAtSpaces(options.rules);
  const formats::TokenRules rules = model.token_rules.value_or(formats::TokenRules());
  Require(!options.tokenized || rules.splitting == formats::Splitting::kSpaces,
          "the model's own words were not cut at spaces", "leave out --tokenized");
  Require(base == nullptr || !rules.tfidf,
          "the model was trained on tf-idf, whose weights hold for one corpus only",
          "train it again on all the documents");
  Require(!rules.stem || !rules.language.empty(), "a stemmer needs a language", "add --language");
  Require(!rules.stem || !rules.keep_case, "a stemmer needs words in lower case",
          "leave out --keep-case and --tokenized");

  Append(model.stop_words, options.stop_words);
  if (std::erase(model.stop_words, kBuiltInStopWords) > 0 || model.stop_words.empty()) {
    if (rules.language.empty() || rules.language == "en") {
      model.stop_words.emplace_back(kEnglishStopWords);
    } else {
      Append(model.stop_words, StopWordsOf(rules.language));
    }
  }
  return model;
}

CorpusOptions LikeThoseOf(const formats::TopicModel& model, CorpusOptions options) {
  if (options.rules == formats::TokenRules() && !options.tokenized) {
    options.rules = model.token_rules.value_or(options.rules);
    options.rules.tfidf = false;
  }
  if (options.stop_words.empty() &&
      (!model.token_rules || options.rules.language == model.token_rules->language))
    options.stop_words = model.stop_words;
  if (options.min_df == 0) options.min_df = model.waiting.min_df;
  options.phrases = options.phrases || !model.phrases.empty();
  return options;
}

std::string FlagsOf(const CorpusOptions& options) {
  const CorpusOptions usual;
  const formats::TokenRules& rules = options.rules;
  std::string flags;
  const auto add = [&](bool is_given, const std::string& flag) {
    if (is_given) flags += (flags.empty() ? "--" : " --") + flag;
  };
  add(options.tokenized, "tokenized");
  add(!rules.language.empty(), fmt::format("language {}", rules.language));
  add(rules.stem, "stem");
  add(rules.keep_case, "keep-case");
  add(rules.keep_digits, "keep-digits");
  add(rules.min_length > 0, fmt::format("min-length {}", rules.min_length));
  add(options.phrases, "phrases");
  add(options.min_npmi != usual.min_npmi, fmt::format("min-npmi {}", options.min_npmi));
  add(options.min_df > 0, fmt::format("min-df {}", options.min_df));
  add(options.max_df > 0, fmt::format("max-df {}", options.max_df));
  add(options.max_terms != usual.max_terms, fmt::format("max-terms {}", options.max_terms));
  return flags;
}

std::vector<std::string> ListStopWords(const CorpusOptions& options,
                                       const formats::TopicModel* base) {
  const formats::TopicModel model = RulesFor(options, base);
  std::set<std::string> entries =
      StopList(model.stop_words, model.token_rules.value_or(formats::TokenRules())).entries();
  entries.erase(kNoStopWords);
  if (entries.erase(kEnglishStopWords) > 0) {
    for (const std::string& word : StopWordsOf("en")) entries.insert(word);
  }
  return {entries.begin(), entries.end()};
}

}  // namespace latent::lda
