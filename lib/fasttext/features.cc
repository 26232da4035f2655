#include "lib/fasttext/features.h"

#include <algorithm>

namespace latent::fasttext {
namespace {

// Fills a RowBuffer with buckets, and turns them into rows a stretch at a time.
class BucketWriter {
 public:
  BucketWriter(const Buckets& buckets, RowBuffer& rows)
      : buckets_(buckets), rows_(rows), room_(rows.Room()) {}

  template <class Hash>
  void Push(Hash hash) {
    room_[used_++] = buckets_.Of(hash);
    if (used_ < room_.size()) return;
    Finish();
    room_ = rows_.Room();
  }

  void Finish() { rows_.Commit(buckets_.ToRows(room_.first(std::exchange(used_, 0)))); }

 private:
  const Buckets& buckets_;
  RowBuffer& rows_;
  std::span<uint32_t> room_;
  size_t used_ = 0;
};

uint64_t SignExtend(uint32_t hash) { return static_cast<int32_t>(hash); }

template <class Visit>
void ForEachWordNgram(std::span<const uint32_t> hashes, size_t longest, const Visit& visit) {
  constexpr uint64_t kMultiplier = 116049371;
  for (size_t first = 0; first < hashes.size(); ++first) {
    uint64_t hash = SignExtend(hashes[first]);
    for (size_t next = first + 1; next < std::min(first + longest, hashes.size()); ++next) {
      hash = hash * kMultiplier + SignExtend(hashes[next]);
      visit(first, next + 1 - first, hash);
    }
  }
}

}  // namespace

Features::Features(const formats::FastTextModel& model, std::string_view label_prefix)
    : vocabulary_(model.words.size() + model.labels.size()),
      words_(model.words.size()),
      label_prefix_(label_prefix),
      buckets_(model),
      minn_(model.settings.minn),
      maxn_(model.settings.maxn),
      word_ngrams_(std::max(model.settings.word_ngrams, 1)) {
  constexpr size_t kAhead = 16;
  for (const auto* tokens : {&model.words, &model.labels}) {
    for (size_t i = 0; i < tokens->size(); ++i) {
      if (i + kAhead < tokens->size()) Prefetch(Token((*tokens)[i + kAhead].text));
      // A token that is listed again must still use up its number, under a name that no token has.
      const uint32_t id = vocabulary_.size();
      if (vocabulary_.Add((*tokens)[i].text) != id) vocabulary_.Add('\0' + std::to_string(id));
    }
  }
}

// The n-grams are those of "<word>", by start and then by length, leaving out each bracket alone.
void Features::AddSubwords(std::string_view word, RowBuffer& rows) const {
  BucketWriter writer(buckets_, rows);
  const size_t minn = minn_;
  const size_t maxn = maxn_;
  // Adds the n-grams whose first byte has the given hash and is followed by `next`.
  const auto add_from = [&](uint32_t hash, const char* next, size_t shortest) {
    for (size_t length = 1;; ++length) {
      while (next != word.end() && ContinuesCharacter(*next)) hash = ExtendHash(hash, *next++);
      if (length >= shortest) writer.Push(hash);
      if (length == maxn) return;
      if (next == word.end()) {
        if (length + 1 >= minn) writer.Push(ExtendHash(hash, '>'));
        return;
      }
      hash = ExtendHash(hash, *next++);
    }
  };

  add_from(HashText("<"), word.begin(), std::max<size_t>(minn, 2));
  for (const char& byte : word) {
    if (!ContinuesCharacter(byte)) add_from(ExtendHash(kHashStart, byte), &byte + 1, minn);
  }
  writer.Finish();
}

void Features::SpellSubwords(std::string_view word,
                             const std::function<void(std::string_view, uint32_t)>& visit) const {
  if (word == kEndOfLine) return;
  const std::string wrapped = "<" + std::string(word) + ">";
  for (size_t start = 0; start < wrapped.size(); ++start) {
    if (ContinuesCharacter(wrapped[start])) continue;
    for (size_t end = start, length = 1; end < wrapped.size() && length <= maxn_; ++length) {
      while (ContinuesCharacter(wrapped[++end])) {
      }
      if (length < minn_ || (length == 1 && (start == 0 || end == wrapped.size()))) continue;
      const std::string_view ngram(&wrapped[start], end - start);
      uint32_t row = buckets_.Of(HashText(ngram));
      if (buckets_.ToRows({&row, 1}) == 1) visit(ngram, row);
    }
  }
}

void Features::AddWordNgrams(std::span<const uint32_t> hashes, RowBuffer& rows) const {
  BucketWriter writer(buckets_, rows);
  ForEachWordNgram(hashes, word_ngrams_,
                   [&](size_t /*first*/, size_t /*count*/, uint64_t hash) { writer.Push(hash); });
  writer.Finish();
}

void Features::SpellWordNgrams(std::span<const uint32_t> hashes,
                               const std::function<void(size_t, size_t, uint32_t)>& visit) const {
  ForEachWordNgram(hashes, word_ngrams_, [&](size_t first, size_t count, uint64_t hash) {
    uint32_t row = buckets_.Of(hash);
    if (buckets_.ToRows({&row, 1}) == 1) visit(first, count, row);
  });
}

}  // namespace latent::fasttext
