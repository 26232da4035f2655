// The words and phrases that a corpus leaves out for saying nothing of a subject.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "formats/lda/word_splitter.h"
#include "formats/string_table.h"

namespace latent::lda {

// Among entries, these stand for the built-in list and for an empty one.
inline constexpr const char* kEnglishStopWords = "<english>";
inline constexpr const char* kNoStopWords = "<none>";

// An entry matches in any case, and only whole. Each thread passes its own `folder`, which comes
// from MakeFolder.
class StopList {
 public:
  StopList(std::span<const std::string> entries, const formats::TokenRules& rules);

  formats::WordSplitter MakeFolder() const { return formats::WordSplitter(rules_); }

  bool HasWord(std::string_view word, formats::WordSplitter& folder) const {
    return words_.Find(folder.Normalize(word)) != formats::StringTable::kAbsent;
  }

  // If `word` and the next words of `text` are an entry, removes those and returns true.
  bool TakePhrase(std::string_view word, std::string_view& text,
                  formats::WordSplitter& folder) const;
  bool has_phrases() const { return phrases_.size() > 0; }

  // In normal form, so that every way of writing one list gives the same entries.
  const std::set<std::string>& entries() const { return entries_; }

 private:
  std::set<std::string> entries_;
  formats::TokenRules rules_;
  formats::StringTable words_;
  formats::StringTable phrases_;   // With single spaces between their words.
  formats::StringTable prefixes_;  // Each phrase, up to each of its spaces.
};

}  // namespace latent::lda
