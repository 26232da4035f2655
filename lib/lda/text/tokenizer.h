// Finds the words of a text as a model's corpus had them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/topic_model.h"
#include "formats/lda/word_splitter.h"
#include "lib/lda/corpus.h"
#include "lib/lda/term_map.h"
#include "lib/lda/text/stop_list.h"

namespace latent::lda {

// A model's words, token rules and stop list, for threads to share. The model outlives it.
//
// A dictionary from another program comes without rules. Its words are then sought in the text as
// they are spelt, the longest first, so that "new_york" and "U.S." are found whole.
class Lexicon {
 public:
  // With `tokenized`, words are whatever stands between spaces.
  explicit Lexicon(const formats::TopicModel& model, bool tokenized = false);

  // A FormatError unless text can give every word of the model.
  void RequireReachable() const;

  const TermIndex& index() const { return index_; }
  const formats::TokenRules& rules() const { return rules_; }
  const StopList& stop_list() const { return stop_list_; }

 private:
  friend class Tokenizer;

  void IndexForeignWords();

  std::span<const std::string> words_;
  TermIndex index_;
  formats::TokenRules rules_;
  StopList stop_list_;
  bool drops_numbers_;
  bool underscore_is_letter_ = false;
  size_t longest_ = 0;    // In bytes; 0 if splitting alone finds every word.
  TermIndex folded_{{}};  // The words that have no capitals, in normal form.
  std::string_view unreachable_;
};

// Each thread has its own tokenizer, which the lexicon outlives.
class Tokenizer {
 public:
  explicit Tokenizer(const Lexicon& lexicon);

  const Lexicon& lexicon() const { return lexicon_; }

  // Removes the next word from `text` and returns it, known or not, or returns nothing at the end.
  // The view lives until the next call.
  std::string_view TakeWord(std::string_view& text);

  // The known words' terms, distinct and in rising order.
  std::vector<TermWeight> CountTerms(std::string_view text);

 private:
  std::string_view TakeKnownWord(std::string_view& text);
  uint32_t FindInAnyCase(std::string_view token);

  const Lexicon& lexicon_;
  formats::WordSplitter splitter_;
  formats::WordSplitter stop_folder_;
  formats::WordSplitter folder_{{}};
  std::string lower_;
  std::vector<uint32_t> terms_;
};

// Whether the rules can cut this word out of a text, and keep it.
bool CanProduce(const formats::TokenRules& rules, std::string_view word);

}  // namespace latent::lda
