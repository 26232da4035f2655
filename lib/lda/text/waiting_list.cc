#include "lib/lda/text/waiting_list.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace latent::lda {
namespace {

using formats::WaitingWord;

constexpr size_t kMaxWaitingWords = 250'000;

std::vector<WaitingWord> RareWordsOf(const formats::MatrixHeader& header) {
  std::vector<WaitingWord> words = header.waiting.words;
  WordKeys keys(header.token_rules);
  for (std::string_view rest = header.rare_entries; !rest.empty();)
    words.push_back({keys.Of(formats::TakeRareEntry(rest).word), 1});
  return Shortlist(std::move(words));
}

}  // namespace

WordKeys::WordKeys(const std::optional<formats::TokenRules>& rules) {
  if (rules && rules->stem) stemmer_.emplace(rules->language);
}

uint32_t WordKeys::Of(std::string_view word) {
  return formats::Checksum(stemmer_ ? stemmer_->Stem(word) : word);
}

WaitingList::WaitingList(const formats::WaitingWords& waiting) {
  documents_.reserve(waiting.words.size());
  for (const auto [key, documents] : waiting.words) documents_.emplace(key, documents);
}

std::vector<WaitingWord> Shortlist(std::vector<WaitingWord> words) {
  std::ranges::sort(words, {}, &WaitingWord::key);
  std::vector<WaitingWord> summed;
  for (const auto [key, documents] : words) {
    if (summed.empty() || summed.back().key != key) summed.push_back({key, 0});
    summed.back().documents += documents;
  }
  std::ranges::stable_sort(summed, std::greater(), &WaitingWord::documents);
  summed.resize(std::min(summed.size(), kMaxWaitingWords));
  return summed;
}

formats::WaitingWords StillWaiting(const formats::MatrixHeader& header,
                                   const formats::TopicModel* base,
                                   std::span<const std::string> admitted) {
  if (base == nullptr) return {header.waiting.min_df, RareWordsOf(header)};
  std::unordered_set<uint32_t> done;
  WordKeys keys(base->token_rules);
  for (const std::string& word : admitted) done.insert(keys.Of(word));
  const WaitingList earlier(base->waiting);
  formats::WaitingWords waiting{base->waiting.min_df};
  for (const auto [key, documents] : header.waiting.words) {
    if (done.insert(key).second)
      waiting.words.push_back({key, documents + earlier.DocumentsOf(key)});
  }
  for (const WaitingWord& word : base->waiting.words) {
    if (!done.contains(word.key)) waiting.words.push_back(word);
  }
  waiting.words.resize(std::min(waiting.words.size(), kMaxWaitingWords));
  return waiting;
}

}  // namespace latent::lda
