#include "lib/lda/text/tokenizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::lda {
namespace {

using formats::Splitting;

bool AnyHas(std::span<const std::string> words, std::string_view bytes) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return word.find_first_of(bytes) != word.npos; });
}

// Around the words of a foreign dictionary, text is cut as gensim and scikit-learn cut it.
formats::TokenRules RulesOf(const formats::TopicModel& model, bool tokenized) {
  if (model.token_rules && (!tokenized || model.token_rules->splitting == Splitting::kSpaces)) {
    return *model.token_rules;
  }
  if (tokenized) return formats::kTokenized;
  return {.splitting = Splitting::kLetters, .keep_digits = AnyHas(model.words, "0123456789")};
}

bool DropsNumbers(const formats::TokenRules& rules) {
  return rules.splitting == Splitting::kWords && !rules.keep_digits;
}

}  // namespace

Lexicon::Lexicon(const formats::TopicModel& model, bool tokenized)
    : words_(model.words),
      index_(model.words),
      rules_(RulesOf(model, tokenized)),
      stop_list_(model.stop_words, rules_),
      drops_numbers_(DropsNumbers(rules_)) {
  if (!model.token_rules && !tokenized) IndexForeignWords();
  if (model.corpora.empty()) unreachable_ = {};  // A model of version 1 reads any text.
  for (const std::string_view phrase : model.phrases) {
    phrases_.Add(phrase);
    phrase_starts_.Add(phrase.substr(0, phrase.find(' ')));
  }
  if (rules_.stem) IndexStems();
}

void Lexicon::IndexStems() {
  Stemmer stemmer(rules_.language);
  std::vector<std::string> stems;
  stems.reserve(words_.size());
  for (const std::string& word : words_) stems.emplace_back(stemmer.Stem(word));
  stems_ = TermIndex(stems);
}

void Lexicon::IndexForeignWords() {
  underscore_is_letter_ = AnyHas(words_, "_");
  drops_numbers_ = true;
  formats::WordSplitter splitter(rules_, underscore_is_letter_);
  const formats::WordSplitter at_spaces(formats::kTokenized);
  bool splitting_finds_all = true;
  for (const std::string& word : words_) {
    std::string_view text = word;
    splitting_finds_all &= splitter.TakeWord(text) == word;
    drops_numbers_ &= word.empty() || formats::HasLetter(word);
    if (unreachable_.empty() && at_spaces.WordSize(word) < word.size()) unreachable_ = word;
  }
  if (splitting_finds_all) return;

  formats::WordSplitter folder({});
  std::vector<std::string> folded;
  std::string lower;
  for (const std::string& word : words_) {
    formats::AssignLowerCase(lower, word);
    folded.emplace_back(lower == word ? folder.Normalize(word) : "");
    longest_ = std::max(longest_, 2 * word.size());  // Another form of it may be longer.
  }
  folded_ = TermIndex(folded);
}

void Lexicon::RequireReachable() const {
  if (words_.empty()) {
    throw formats::FormatError("the model has no words to read text with", 0,
                               "train it with --vocab");
  }
  if (unreachable_.empty()) return;
  throw formats::FormatError(
      fmt::format("text can never give the model's word {}", formats::Quote(unreachable_)), 0,
      "give a matrix, or add --tokenized to count only the words between spaces");
}

void Lexicon::Respell(std::span<std::string> words) const {
  if (!rules_.stem) return;
  Tokenizer tokenizer(*this);
  for (std::string& word : words) {
    if (const uint32_t term = tokenizer.FindTerm(word); term != kAbsent) word = words_[term];
  }
}

void Lexicon::RequireSplittable(std::string_view text) const {
  if (rules_.splitting == Splitting::kSpaces || !rules_.language.empty() ||
      !formats::IsUnsegmented(text))
    return;
  throw formats::FormatError("the text has no spaces between its words", 0,
                             "name its language, as in --language zh, or split it yourself and add "
                             "--tokenized; --on-error skip leaves out a few such documents");
}

Tokenizer::Tokenizer(const Lexicon& lexicon)
    : lexicon_(lexicon),
      splitter_(lexicon.rules_, lexicon.underscore_is_letter_),
      stop_folder_(lexicon.stop_list_.MakeFolder()),
      neighbour_splitter_(lexicon.rules_) {
  if (lexicon.rules_.stem) stemmer_.emplace(lexicon.rules_.language);
}

std::string_view Tokenizer::Segment(std::string_view text) {
  const formats::TokenRules& rules = lexicon_.rules_;
  return rules.language.empty() || rules.splitting == Splitting::kSpaces ? text
                                                                         : segmenter_.Segment(text);
}

std::string_view Tokenizer::TakeWord(std::string_view& text) {
  const StopList& stop_list = lexicon_.stop_list_;
  while (true) {
    std::string_view word = lexicon_.longest_ > 0 ? TakeKnownWord(text) : "";
    if (!word.empty()) return word;
    word = splitter_.TakeWord(text);
    if (word.empty()) return word;
    if (stop_list.has_phrases() && stop_list.TakePhrase(word, text, stop_folder_)) continue;
    const bool opens_with_letter = word[0] >= 'a' && word[0] <= 'z';
    if (!opens_with_letter && lexicon_.drops_numbers_ && !formats::HasLetter(word)) continue;
    return lexicon_.phrases_.size() > 0 ? JoinPhrase(word, text) : word;
  }
}

std::string_view Tokenizer::TakeAdjacentWord(std::string_view& text) {
  std::string_view rest = text.substr(
      text.starts_with('-') ? 1
                            : std::min(text.find_first_not_of(formats::kWhitespace), text.size()));
  std::string_view next = rest.substr(0, neighbour_splitter_.WordSize(rest));
  text = rest.substr(next.size());
  const std::string_view word = neighbour_splitter_.TakeWord(next);
  return lexicon_.drops_numbers_ && !formats::HasLetter(word) ? "" : word;
}

std::string_view Tokenizer::JoinPhrase(std::string_view word, std::string_view& text) {
  if (lexicon_.phrase_starts_.Find(word) == kAbsent) return word;
  std::string_view rest = text;
  phrase_.assign(word).append(" ").append(TakeAdjacentWord(rest));
  if (lexicon_.phrases_.Find(phrase_) == kAbsent) return word;
  text = rest;
  phrase_[word.size()] = '_';
  return phrase_;
}

// Goes on to the next known word and takes it, or else stops before an unknown one. A known word
// ends at a space, or after one of the token's first pieces: runs of letters and other characters.
std::string_view Tokenizer::TakeKnownWord(std::string_view& text) {
  constexpr size_t kMaxPieces = 16;
  const auto is_space = [](unsigned char c) { return c <= ' '; };
  for (; !text.empty(); text.remove_prefix(formats::CharacterSize(text))) {
    if (is_space(text[0])) continue;
    const std::string_view near = text.substr(0, lexicon_.longest_ + 1);
    const size_t token = std::ranges::find_if(near, is_space) - near.begin();
    std::array<size_t, kMaxPieces + 1> ends;
    size_t count = 0;
    for (size_t end = 0; end < token; ends[count++] = end) {
      const std::string_view rest = near.substr(end);
      end = count == kMaxPieces
                ? token
                : end + std::max(splitter_.WordSize(rest), formats::CharacterSize(rest));
    }
    while (count > 0) {
      const size_t end = ends[--count];
      const uint32_t term = end > lexicon_.longest_ ? kAbsent : FindInAnyCase(text.substr(0, end));
      if (term == kAbsent) continue;
      text.remove_prefix(end);
      return lexicon_.words_[term];
    }
    if (splitter_.WordSize(near) > 0) break;
  }
  return {};
}

// Lower case comes before folding, which would merge "maße" with "masse".
uint32_t Tokenizer::FindInAnyCase(std::string_view token) {
  uint32_t term = lexicon_.index_.Find(token);
  if (term != kAbsent) return term;
  if (std::ranges::all_of(token, [](char c) { return (c & 0x80) == 0; })) {
    const std::string_view lower = folder_.Normalize(token);
    return lower.data() == token.data() ? kAbsent : lexicon_.index_.Find(lower);
  }
  formats::AssignLowerCase(lower_, token);
  term = lexicon_.index_.Find(lower_);
  return term != kAbsent ? term : lexicon_.folded_.Find(folder_.Normalize(token));
}

std::span<const uint32_t> Tokenizer::FindTerms(std::string_view text,
                                               std::vector<std::string>* unknown) {
  terms_.clear();
  text = Segment(text);
  for (std::string_view word; !(word = TakeWord(text)).empty();) {
    if (const uint32_t term = FindTerm(word); term != kAbsent) {
      terms_.push_back(term);
    } else if (unknown != nullptr && IsContentWord(word)) {
      unknown->emplace_back(word);
    }
  }
  return terms_;
}

std::vector<TermWeight> Tokenizer::CountFound() {
  std::sort(terms_.begin(), terms_.end());
  std::vector<TermWeight> counts;
  for (auto run = terms_.begin(); run != terms_.end();) {
    const auto end = std::find_if(run, terms_.end(), [&](uint32_t term) { return term != *run; });
    counts.push_back({*run, static_cast<float>(end - run)});
    run = end;
  }
  return counts;
}

bool CanProduce(const formats::TokenRules& rules, std::string_view word) {
  std::string_view text = word;
  return formats::WordSplitter(rules).TakeWord(text) == word && !formats::IsTooShort(word, rules) &&
         (!DropsNumbers(rules) || formats::HasLetter(word));
}

}  // namespace latent::lda
