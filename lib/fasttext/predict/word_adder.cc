#include "lib/fasttext/predict/word_adder.h"

#include <algorithm>

namespace latent::fasttext {
namespace {

constexpr size_t kBatchWords = 256;
constexpr size_t kBatchRows = 1 << 16;

}  // namespace

WordAdder::WordAdder(const Features& features, const InputRows& input, WordCache& cache)
    : features_(features), input_(input), cache_(cache), new_rows_(RowBuffer::AppendTo(new_ids_)) {}

void WordAdder::Add(std::span<const Token> words, float* sum) {
  constexpr size_t kAhead = 12;
  if (sums_ == nullptr) Attach(nullptr);
  for (const Token& word : words.first(std::min(kAhead, words.size()))) sums_->Prefetch(word);
  for (size_t i = 0; i < words.size(); ++i) {
    if (i + kAhead < words.size()) sums_->Prefetch(words[i + kAhead]);
    if (const uint32_t row = sums_->Find(words[i]); row != TokenTable::kAbsent) {
      queued_.push_back(row);
      continue;
    }
    queued_.push_back(FindNew(words[i]));
    if (first_row_ + new_words_.size() == end_row_ || new_ids_.size() >= kBatchRows) {
      runs_.push_back({sum, queued_.size()});
      Drain();
      Attach(nullptr);
    }
  }
  runs_.push_back({sum, queued_.size()});
}

void WordAdder::Finish() {
  if (sums_ != nullptr) Drain();
  sums_ = nullptr;
}

// Takes the current sums, and makes sure of at least one free row in them.
void WordAdder::Attach(const WordSums* full) {
  sums_ = cache_.Sums(floats_per_sum(), full);
  if (first_row_ < end_row_ && last_sums_.lock() == sums_) return;
  last_sums_ = sums_;
  const size_t count = std::clamp<size_t>(sums_->capacity() / 64, 1, kBatchWords);
  const std::optional<uint32_t> first = sums_->Reserve(count);
  if (!first) return Attach(sums_.get());
  first_row_ = *first;
  end_row_ = first_row_ + count;
}

uint32_t WordAdder::FindNew(const Token& word) {
  const uint32_t id = new_words_.Add(word);
  if (id < new_ends_.size()) return first_row_ + id;
  const Features::Entry entry = features_.Find(word);
  if (!entry.is_label) features_.AddWord(word.text, entry, new_rows_);
  new_rows_.Flush();
  new_ends_.push_back(new_ids_.size());
  return first_row_ + id;
}

void WordAdder::SumNewWords() {
  const MutableRows rows{sums_->rows()[first_row_], sums_->rows().dim};
  input_.AddLists(new_ids_, new_ends_, rows);
  size_t start = 0;
  for (uint32_t id = 0; id < new_ends_.size(); start = new_ends_[id++]) {
    RoundingStats& rounding = RoundingStats::After(rows[id], input_.dim());
    rounding.Count(std::span(new_ids_).subspan(start, new_ends_[id] - start));
    rounding.magnitude = LargestMagnitude({rows[id], input_.dim()});
    sums_->Publish(Token(new_words_[id]), first_row_++);
  }
  new_words_.Clear();
  new_ids_.clear();
  new_ends_.clear();
}

void WordAdder::Drain() {
  if (!new_ends_.empty()) SumNewWords();
  RowView words = sums_->rows().view();
  words.dim = floats_per_sum();
  size_t start = 0;
  for (const Run& run : runs_) {
    AddRows(words, std::span(queued_).subspan(start, run.end - start), run.sum);
    start = run.end;
  }
  queued_.clear();
  runs_.clear();
}

}  // namespace latent::fasttext
