#include "lib/fasttext/predict/fast_encoder.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "lib/fasttext/predict/word_kernels.h"

namespace latent::fasttext {
namespace {

constexpr size_t kWindowBytes = 4 << 10;
constexpr size_t kRowsPerPiece = 64;  // A float sum of so few keeps nearly all its digits.
constexpr uint64_t kEndOfLineKey = std::bit_cast<uint64_t>(std::array<char, 8>{"</s>"});

// Reads WordKey::kMaxBytes from `word`, however short that is.
WordKey KeyOf(std::string_view word) {
  static constexpr auto kMask = [] {
    std::array<uint8_t, 2 * WordKey::kMaxBytes> mask{};
    std::fill_n(mask.begin(), WordKey::kMaxBytes, 0xFF);
    return mask;
  }();
  WordKey key;
  WordKey mask;
  std::memcpy(&key, word.data(), sizeof key);
  std::memcpy(&mask, &kMask[sizeof key - std::min(word.size(), sizeof key)], sizeof key);
  for (size_t i = 0; i < key.parts.size(); ++i) key.parts[i] &= mask.parts[i];
  return key;
}

uint64_t Hash(const WordKey& key) {
  const auto fold = [](uint64_t a, uint64_t b) {
    const __uint128_t product = __uint128_t{a} * b;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  };
  const auto& parts = key.parts;  // Each constant holds a tab, and so no part cancels it.
  const uint64_t folded = fold(parts[0] ^ 0x9E3779B97F4A0915, parts[1] ^ 0xC2B2AE3D27D4094F) +
                          fold(parts[2] ^ 0xA0761D6478BD092F, parts[3] ^ 0xE7037ED1A0B409DB) +
                          fold(parts[4] ^ 0x8EBC6AF09C8809E3, parts[5] ^ 0x589965CC753709C3);
  return fold(folded, 0x9E3779B97F4A7C15);
}

}  // namespace

FastEncoder::FastEncoder(const Features& features, const TermSource& source)
    : features_(features),
      source_(source),
      queue_(source),
      word_rows_([](std::span<const uint32_t>) {}),
      piece_rows_([this](std::span<const uint32_t> ids) { AddPieces(ids); }) {}

RowView FastEncoder::Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) {
  hidden_.Reserve(texts.size() * source_.dim());
  const MutableRows hidden{hidden_.data(), source_.dim()};
  queue_.Start(hidden, stats.data());
  for (const std::string_view text : texts) AddText(text);
  if (!window_.empty()) EncodeWindow();
  return hidden.view();
}

void FastEncoder::AddText(std::string_view text) {
  while (window_.size() + text.size() > kWindowBytes) {
    const size_t room = kWindowBytes - std::min(window_.size(), kWindowBytes);
    const std::string_view part(text.begin(),
                                std::find_if(text.begin() + room, text.end(), IsSeparator));
    window_ += part;
    text.remove_prefix(part.size());
    EncodeWindow();
  }
  window_.append(text) += ' ';
  text_ends_.push_back(window_.size());
  window_.append(kEndOfLine) += ' ';
}

void FastEncoder::EncodeWindow() {
  const size_t scanned = simd::RoundUp(window_.size() + 1, kScanBlock);
  edges_.Reserve(2 * kWindowBytes);  // A window grows beyond its size only by one word.
  window_.resize(scanned + WordKey::kMaxBytes, ' ');
  const size_t words = FindWords({window_.data(), scanned}, edges_.data());

  WordCache::Visit cache(source_.cache());
  cache_ = &cache;
  FindInCache(words);
  FindInVocabulary(words);
  text_ends_.push_back(UINT32_MAX);
  const uint32_t* text_end = text_ends_.data();
  for (size_t i = 0; i < words; ++i) {
    const uint32_t start = edges_[2 * i];
    const Word& word = words_[i];
    if (word.key.parts[0] == kEndOfLineKey && start != *text_end) continue;
    word.term != nullptr ? AddTerm(*word.term) : AddUncached(TextOf(i), word);
    if (start == *text_end) {
      EndText();
      ++text_end;
    }
  }
  Drain();
  window_.clear();
  text_ends_.clear();
}

void FastEncoder::FindInCache(size_t words) {
  words_.Reserve(words);
  const std::span<Word> all(words_.data(), words);
  for (size_t i = 0; i < words; ++i) {
    all[i].key = KeyOf(TextOf(i));
    all[i].hash = Hash(all[i].key);
    cache_->Prefetch(all[i].hash);
  }
  for (Word& word : all) {
    word.term = cache_->Candidate(word.hash);
    __builtin_prefetch(word.term);
  }
}

void FastEncoder::FindInVocabulary(size_t words) {
  misses_.clear();
  for (size_t i = 0; i < words; ++i) {
    Word& word = words_[i];
    const std::string_view text = TextOf(i);
    if (word.term != nullptr && word.term->word == word.key && text.size() <= WordKey::kMaxBytes)
      continue;
    word.term = nullptr;
    features_.Prefetch(misses_.emplace_back(&word, Token(text, word.key.parts[0])).second);
    cache_->PrefetchOffer(word.hash);
  }
  for (const auto& [word, token] : misses_) word->entry = features_.Find(token);
}

inline void FastEncoder::AddTerm(const Term& term) {
  queue_.Add(term);
  if (features_.has_word_ngrams() && !term.is_label) ngram_hashes_.push_back(term.ngram_hash);
}

void FastEncoder::AddUncached(std::string_view text, const Word& word) {
  uint8_t& index = new_word_of_hash_[word.hash % new_word_of_hash_.size()];
  const bool has_key = text.size() <= WordKey::kMaxBytes;
  if (has_key && index < new_words_.size() && new_words_[index].term->word == word.key) {
    ++new_words_[index].uses;
    return AddTerm(*new_words_[index].term);
  }

  const Features::Entry entry = word.entry;
  const uint32_t ngram_hash = features_.has_word_ngrams() ? HashText(text) : 0;
  if (features_.has_word_ngrams() && !entry.is_label) ngram_hashes_.push_back(ngram_hash);
  if (!entry.is_label) features_.AddWord(text, entry, has_key ? word_rows_ : piece_rows_);
  if (!has_key) return piece_rows_.Flush();

  if (queue_.full()) Drain();
  Term& term = queue_.AddRows(word_rows_.Take());
  term.word = word.key;
  term.ngram_hash = ngram_hash;
  term.is_label = entry.is_label;
  index = new_words_.size();
  new_words_.push_back({&term, word.hash, 1});
}

void FastEncoder::AddPieces(std::span<const uint32_t> ids) {
  for (size_t first = 0; first < ids.size(); first += kRowsPerPiece) {
    if (queue_.full()) Drain();
    queue_.AddRows(ids.subspan(first, std::min(kRowsPerPiece, ids.size() - first)));
  }
}

void FastEncoder::EndText() {
  features_.AddWordNgrams(ngram_hashes_, piece_rows_);
  piece_rows_.Flush();
  ngram_hashes_.clear();
  queue_.EndText();
}

void FastEncoder::Drain() {
  queue_.Drain();
  for (const NewWord& word : new_words_) cache_->Offer(*word.term, word.hash, word.uses);
  new_words_.clear();
}

}  // namespace latent::fasttext
