// How text becomes a corpus, and the rules and stop words that follow from that.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/lda/topic_model.h"

namespace latent::lda {

// Stands for the list of the rules' language, or else for the English one.
inline constexpr const char* kBuiltInStopWords = "<builtin>";

struct CorpusOptions {
  formats::TokenRules rules;
  bool tokenized = false;  // The rules for case and digits then do not count.
  // Entries of a StopList, or kBuiltInStopWords, which is also what none at all means.
  std::vector<std::string> stop_words;
  bool phrases = false;
  double min_npmi = 0.5;
  uint64_t min_df = 0;  // Documents; 0 chooses by the size of the corpus.
  // A share of the documents, or above 1 their number. 0 means 0.5 without a stop list, else 1.
  double max_df = 0;
  uint32_t max_terms = 100'000;  // Those in the most documents are kept.

  bool operator==(const CorpusOptions&) const = default;
};

// The words, token rules, phrases and stop list that text is read with. Those of any `base` hold.
// Throws an OptionError for options that are out of range or do not go together.
formats::TopicModel RulesFor(const CorpusOptions& options, const formats::TopicModel* base);

// The options, with the rules, stop words and min_df of a model wherever they are at their
// defaults.
CorpusOptions LikeThoseOf(const formats::TopicModel& model, CorpusOptions options);

// The flags of lda-corpus that give these options, but for the stop words.
std::string FlagsOf(const CorpusOptions& options);

// That stop list, sorted, with any built-in list spelt out.
std::vector<std::string> ListStopWords(const CorpusOptions& options,
                                       const formats::TopicModel* base);

}  // namespace latent::lda
