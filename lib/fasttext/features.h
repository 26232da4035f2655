// Which rows of the input matrix a text stands for, in the order in which fastText adds them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/buckets.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

// Collects row numbers and hands them on in batches, so that memory does not follow the length of
// a line, or even of a word.
class RowBuffer {
 public:
  using Consumer = std::function<void(std::span<const uint32_t>)>;
  static constexpr size_t kCapacity = 4096;

  static Consumer AppendTo(std::vector<uint32_t>& all) {
    return [&all](std::span<const uint32_t> ids) { all.insert(all.end(), ids.begin(), ids.end()); };
  }

  explicit RowBuffer(Consumer consume)
      : consume_(std::move(consume)), rows_(new uint32_t[kCapacity]) {}

  void Push(uint32_t row) {
    Room().front() = row;
    Commit(1);
  }

  // The free space, which is never empty. Commit says how much of its front was filled.
  std::span<uint32_t> Room() {
    if (size_ == kCapacity) Flush();
    return {&rows_[size_], kCapacity - size_};
  }
  void Commit(size_t count) { size_ += count; }

  // Empties the buffer without handing its rows on. They stay valid until the next are added.
  std::span<const uint32_t> Take() { return {rows_.get(), std::exchange(size_, 0)}; }

  void Flush() {
    if (size_ > 0) consume_(Take());
  }

 private:
  Consumer consume_;
  std::unique_ptr<uint32_t[]> rows_;
  size_t size_ = 0;
};

// The features are immutable, and shared between threads.
class Features {
 public:
  // What the vocabulary says of a token.
  struct Entry {
    bool is_label = false;
    uint32_t id = TokenTable::kAbsent;  // Among the words, or among the labels.

    bool known() const { return id != TokenTable::kAbsent; }
  };

  // Uses only the settings, the vocabulary and the pruning table, and keeps no view of them.
  // Unknown tokens that start with `label_prefix` are labels too, and add no rows.
  explicit Features(const formats::FastTextModel& model,
                    std::string_view label_prefix = kDefaultLabelPrefix);

  bool has_subwords() const { return maxn_ > 0; }
  bool has_word_ngrams() const { return word_ngrams_ > 1; }

  void Prefetch(const Token& token) const { vocabulary_.Prefetch(token); }
  Entry Find(const Token& token) const {
    const uint32_t id = vocabulary_.Find(token);
    if (id == TokenTable::kAbsent) return {.is_label = token.text.starts_with(label_prefix_)};
    return id < words_ ? Entry{false, id} : Entry{true, id - words_};
  }

  // The word's own row, if it has one, and then those of its subwords: its character n-grams.
  void AddWord(std::string_view word, Entry entry, RowBuffer& rows) const {
    if (entry.known()) rows.Push(entry.id);
    if (has_subwords() && word != kEndOfLine) AddSubwords(word, rows);
  }

  // Visits the subwords of AddWord, slowly, each with its text.
  void SpellSubwords(std::string_view word,
                     const std::function<void(std::string_view ngram, uint32_t row)>& visit) const;

  // `hashes` has the HashText of every word of an example, unknown ones and kEndOfLine included.
  void AddWordNgrams(std::span<const uint32_t> hashes, RowBuffer& rows) const;

  // Visits the same n-grams, slowly, each with the place of its first word and its length.
  void SpellWordNgrams(
      std::span<const uint32_t> hashes,
      const std::function<void(size_t first, size_t count, uint32_t row)>& visit) const;

 private:
  void AddSubwords(std::string_view word, RowBuffer& rows) const;

  TokenTable vocabulary_;  // The words, then the labels.
  uint32_t words_;
  std::string label_prefix_;
  Buckets buckets_;
  size_t minn_;
  size_t maxn_;
  size_t word_ngrams_;
};

// Walks through one example after another. Each thread has its own walker.
class ExampleWalker {
 public:
  ExampleWalker(const Features& features, RowBuffer::Consumer consume)
      : features_(features), rows_(std::move(consume)) {}

  // Labels add no rows, and do not interrupt word n-grams.
  Features::Entry Add(const Token& token) {
    const Features::Entry entry = features_.Find(token);
    if (entry.is_label) return entry;
    features_.AddWord(token.text, entry, rows_);
    if (features_.has_word_ngrams()) hashes_.push_back(HashText(token.text));
    return entry;
  }

  // Ends the example. All its rows have then been handed on.
  void Finish() {
    features_.AddWordNgrams(hashes_, rows_);
    hashes_.clear();
    rows_.Flush();
  }

  // A whole example: the tokens of `text`, and kEndOfLine.
  void Walk(std::string_view text) {
    ForEachWord(text, [&](const Token& word) { Add(word); });
    Add(end_of_line_);
    Finish();
  }

 private:
  const Features& features_;
  Token end_of_line_{kEndOfLine};
  RowBuffer rows_;
  std::vector<uint32_t> hashes_;
};

}  // namespace latent::fasttext
