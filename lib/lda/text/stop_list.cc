#include "lib/lda/text/stop_list.h"

#include "lib/lda/text/stop_words.h"

namespace latent::lda {
namespace {

// Adds the next word of `text` to the phrase, if there is one.
bool Extend(std::string& phrase, std::string_view& text, formats::WordSplitter& folder) {
  const std::string word(folder.TakeWord(text));
  if (!word.empty()) phrase.append(phrase.empty() ? "" : " ").append(folder.Normalize(word));
  return !word.empty();
}

}  // namespace

StopList::StopList(std::span<const std::string> entries, const formats::TokenRules& rules)
    : rules_{.splitting = rules.splitting,
             .keep_digits = rules.keep_digits,
             .language = rules.language} {
  formats::WordSplitter folder = MakeFolder();
  for (std::string_view entry : entries) {
    // Only between spaces can a word open with a hash. Otherwise the entry is a comment.
    if (entry.starts_with('#') && rules.splitting != formats::Splitting::kSpaces) continue;
    if (entry == kNoStopWords) {
      entries_.emplace(entry);
    } else if (entry == kEnglishStopWords) {
      entries_.emplace(entry);
      for (const std::string& word : StopWordsOf("en")) words_.Add(word);
    } else if (std::string phrase; Extend(phrase, entry, folder)) {
      const size_t first_word = phrase.size();
      for (size_t size = first_word; Extend(phrase, entry, folder); size = phrase.size()) {
        prefixes_.Add(std::string_view(phrase).substr(0, size));
      }
      (phrase.size() == first_word ? words_ : phrases_).Add(phrase);
      entries_.insert(phrase);
    }
  }
}

bool StopList::TakePhrase(std::string_view word, std::string_view& text,
                          formats::WordSplitter& folder) const {
  word = folder.Normalize(word);
  if (prefixes_.Find(word) == formats::StringTable::kAbsent) return false;
  const size_t before = text.size();
  std::string phrase(word);
  for (std::string_view rest = text;
       prefixes_.Find(phrase) != formats::StringTable::kAbsent && Extend(phrase, rest, folder);) {
    if (phrases_.Find(phrase) != formats::StringTable::kAbsent) text = rest;
  }
  return text.size() < before;
}

}  // namespace latent::lda
