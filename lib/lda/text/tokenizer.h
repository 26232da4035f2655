// Finds the words of a text as a model's corpus had them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/topic_model.h"
#include "formats/lda/word_splitter.h"
#include "lib/lda/corpus.h"
#include "lib/lda/term_map.h"
#include "lib/lda/text/segmenter.h"
#include "lib/lda/text/stemmer.h"
#include "lib/lda/text/stop_list.h"

namespace latent::lda {

// A model's words, token rules, phrases and stop list, for threads to share. The model outlives it.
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
  // The model's word that has this stem, or nothing.
  std::string_view WordOfStem(std::string_view stem) const {
    const uint32_t term = stems_.Find(stem);
    return term == kAbsent ? std::string_view() : words_[term];
  }

  // If the model has stems, replaces each other form of one with the model's word.
  void Respell(std::span<std::string> words) const;

  // A FormatError if the text has whole clauses that these rules would take for words.
  void RequireSplittable(std::string_view text) const;

 private:
  friend class Tokenizer;

  void IndexForeignWords();
  void IndexStems();

  std::span<const std::string> words_;
  TermIndex index_;
  formats::TokenRules rules_;
  StopList stop_list_;
  bool drops_numbers_;
  bool underscore_is_letter_ = false;
  size_t longest_ = 0;    // In bytes; 0 if splitting alone finds every word.
  TermIndex folded_{{}};  // The words that have no capitals, in normal form.
  std::string_view unreachable_;
  formats::StringTable phrases_;
  formats::StringTable phrase_starts_;
  TermIndex stems_{{}};
};

// Each thread has its own tokenizer, which the lexicon outlives.
class Tokenizer {
 public:
  explicit Tokenizer(const Lexicon& lexicon);

  const Lexicon& lexicon() const { return lexicon_; }

  // The text with spaces between its words, if its script has none and the rules name a language.
  // It lives until the next call.
  std::string_view Segment(std::string_view text);

  // Removes the next word or phrase from text that has been through Segment, and returns it, known
  // or not, or returns nothing at the end. The view lives until the next call.
  std::string_view TakeWord(std::string_view& text);

  // Whether a corpus would keep the word, if it were frequent enough.
  bool IsContentWord(std::string_view word) {
    return !formats::IsTooShort(word, lexicon_.rules_) &&
           !lexicon_.stop_list_.HasWord(word, stop_folder_);
  }

  // The word that follows with only spaces or a hyphen before it, as the second of a phrase does.
  // It is removed from `text`, and lives until the next call of this or TakeWord.
  std::string_view TakeAdjacentWord(std::string_view& text);

  // The term of a word from TakeWord, or kAbsent.
  uint32_t FindTerm(std::string_view word) {
    const uint32_t term = lexicon_.index_.Find(word);
    return term == kAbsent && stemmer_ && IsContentWord(word)
               ? lexicon_.stems_.Find(stemmer_->Stem(word))
               : term;
  }

  // The known words' terms, in the order of the text. They live until the next call. The other
  // content words are added to any list of the `unknown`.
  std::span<const uint32_t> FindTerms(std::string_view text,
                                      std::vector<std::string>* unknown = nullptr);

  // Those terms, distinct and in rising order. Their sequence is lost.
  std::vector<TermWeight> CountFound();

  std::vector<TermWeight> CountTerms(std::string_view text) {
    FindTerms(text);
    return CountFound();
  }

 private:
  std::string_view JoinPhrase(std::string_view word, std::string_view& text);
  std::string_view TakeKnownWord(std::string_view& text);
  uint32_t FindInAnyCase(std::string_view token);

  const Lexicon& lexicon_;
  formats::WordSplitter splitter_;
  formats::WordSplitter stop_folder_;
  formats::WordSplitter folder_{{}};
  formats::WordSplitter neighbour_splitter_;
  Segmenter segmenter_;
  std::optional<Stemmer> stemmer_;
  std::string lower_;
  std::string phrase_;
  std::vector<uint32_t> terms_;
};

// Whether the rules can cut this word out of a text, and keep it.
bool CanProduce(const formats::TokenRules& rules, std::string_view word);

}  // namespace latent::lda
