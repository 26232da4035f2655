// Hidden vectors as sums of cached word sums, which reads far fewer rows but rounds differently.
#include <algorithm>
#include <vector>

#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/word_cache.h"

namespace latent::fasttext {
namespace {

constexpr size_t kBatchWords = 256;
constexpr size_t kBatchRows = 1 << 16;

// Adds words to sums, and puts new words in the cache. That work is put off until a batch of new
// words has gathered, so that their rows can be prefetched one after another. A sum is the input's
// dimensions, and then a RoundingStats.
class WordAdder {
 public:
  WordAdder(const Features& features, const InputRows& input, WordCache& cache)
      : features_(features),
        input_(input),
        cache_(cache),
        new_rows_(RowBuffer::AppendTo(new_ids_)) {}

  size_t floats_per_sum() const { return input_.dim() + RoundingStats::kFloats; }

  // Adds the words in order; labels add nothing. `sum` is complete only after Finish.
  void Add(std::span<const Token> words, float* sum) {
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

  // Also lets go of the cache, so that a thread that falls idle keeps no old sums alive.
  void Finish() {
    if (sums_ != nullptr) Drain();
    sums_ = nullptr;
  }

 private:
  struct Run {
    float* sum;
    size_t end;  // Of its words in `queued_`.
  };

  // Takes the current sums, and makes sure of at least one free row in them.
  void Attach(const WordSums* full) {
    sums_ = cache_.Sums(floats_per_sum(), full);
    if (first_row_ < end_row_ && last_sums_.lock() == sums_) return;
    last_sums_ = sums_;
    const size_t count = std::clamp<size_t>(sums_->capacity() / 64, 1, kBatchWords);
    const std::optional<uint32_t> first = sums_->Reserve(count);
    if (!first) return Attach(sums_.get());
    first_row_ = *first;
    end_row_ = first_row_ + count;
  }

  uint32_t FindNew(const Token& word) {
    const uint32_t id = new_words_.Add(word);
    if (id < new_ends_.size()) return first_row_ + id;
    const Features::Entry entry = features_.Find(word);
    if (!entry.is_label) features_.AddWord(word.text, entry, new_rows_);
    new_rows_.Flush();
    new_ends_.push_back(new_ids_.size());
    return first_row_ + id;
  }

  void SumNewWords() {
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

  void Drain() {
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

  const Features& features_;
  const InputRows& input_;
  WordCache& cache_;
  std::shared_ptr<WordSums> sums_;
  std::weak_ptr<WordSums> last_sums_;

  // The reserved rows of `sums_` that are not yet published. The first belong to `new_words_`.
  uint32_t first_row_ = 0;
  uint32_t end_row_ = 0;
  TokenTable new_words_;
  RowBuffer new_rows_;
  std::vector<uint32_t> new_ids_;  // The input rows of each new word,
  std::vector<size_t> new_ends_;   // and where they end.

  std::vector<uint32_t> queued_;  // Rows of `sums_`.
  std::vector<Run> runs_;
};

class FastEncoder final : public Encoder {
 public:
  FastEncoder(const Features& features, const InputRows& input, WordCache& cache)
      : features_(features),
        input_(input),
        adder_(features, input, cache),
        ngram_rows_([this](std::span<const uint32_t> ids) {
          // Short stretches, so that the magnitude sees a sum that grows and later cancels.
          constexpr size_t kStretch = 64;
          RoundingStats& rounding = RoundingStats::After(ngram_sum_, input_.dim());
          rounding.Count(ids);
          for (size_t i = 0; i < ids.size(); i += kStretch) {
            input_.Add(ids.subspan(i, std::min(kStretch, ids.size() - i)), ngram_sum_);
            rounding.magnitude =
                std::max(rounding.magnitude, LargestMagnitude({ngram_sum_, input_.dim()}));
          }
        }) {}

  RowView Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) override {
    const size_t dim = input_.dim();
    const size_t width = simd::RoundUp(adder_.floats_per_sum(), simd::kMaxFloatLanes);
    sums_.Reserve(texts.size() * width);
    std::fill_n(sums_.data(), texts.size() * width, 0.0F);
    const MutableRows sums{sums_.data(), width};
    for (size_t text = 0; text < texts.size(); ++text) {
      tokens_.clear();
      ForEachWord(texts[text], [&](const Token& word) { tokens_.push_back(word); });
      tokens_.emplace_back(kEndOfLine);
      if (features_.has_word_ngrams()) AddWordNgrams(sums[text]);
      adder_.Add(tokens_, sums[text]);
    }
    adder_.Finish();

    for (size_t text = 0; text < texts.size(); ++text) {
      const RoundingStats& rounding = RoundingStats::After(sums[text], dim);
      stats[text] = {static_cast<uint64_t>(rounding.rows), rounding.Noise(dim)};
      SumToMean({sums[text], dim}, stats[text].rows);
    }
    return {sums.view().data, sums.view().stride, dim};
  }

 private:
  void AddWordNgrams(float* sum) {
    hashes_.clear();
    for (const Token& token : tokens_) {
      if (!features_.Find(token).is_label) hashes_.push_back(HashText(token.text));
    }
    ngram_sum_ = sum;
    features_.AddWordNgrams(hashes_, ngram_rows_);
    ngram_rows_.Flush();
  }

  const Features& features_;
  const InputRows& input_;
  WordAdder adder_;
  simd::AlignedArray<float> sums_;

  // These belong to the text at hand.
  std::vector<Token> tokens_;
  std::vector<uint32_t> hashes_;
  RowBuffer ngram_rows_;
  float* ngram_sum_ = nullptr;
};

}  // namespace

std::unique_ptr<Encoder> MakeFastEncoder(const Features& features, const InputRows& input,
                                         WordCache& cache) {
  return std::make_unique<FastEncoder>(features, input, cache);
}

}  // namespace latent::fasttext
