#include "lib/fasttext/fast_encoder.h"

#include <algorithm>
#include <limits>

#include "lib/fasttext/margin.h"

namespace latent::fasttext {

FastEncoder::FastEncoder(const Features& features, const InputRows& input, size_t cache_bytes)
    : features_(features),
      input_(input),
      cache_(features, input, cache_bytes),
      ngram_rows_([this](std::span<const uint32_t> ids) {
        // Short stretches, so that the magnitude sees a sum that grows and later cancels.
        constexpr size_t kStretch = 64;
        Tally& tally = Tally::After(ngram_sum_, input_.dim());
        tally.Count(ids);
        for (size_t i = 0; i < ids.size(); i += kStretch) {
          input_.Add(ids.subspan(i, std::min(kStretch, ids.size() - i)), ngram_sum_);
          tally.magnitude = std::max(tally.magnitude, LargestMagnitude({ngram_sum_, input_.dim()}));
        }
      }) {}

RowView FastEncoder::Encode(std::span<const std::string_view> texts,
                            std::span<Encoding> encodings) {
  const size_t dim = input_.dim();
  const size_t floats = texts.size() * cache_.width();
  sums_.Reserve(floats);
  std::fill_n(sums_.data(), floats, 0.0F);
  for (size_t text = 0; text < texts.size(); ++text) Queue(text, texts[text]);
  AddQueued();

  for (size_t text = 0; text < texts.size(); ++text) {
    const Tally& tally = Tally::After(Sum(text), dim);
    const auto rows = static_cast<uint64_t>(tally.rows);
    SumToMean({Sum(text), dim}, rows);
    const float noise = EncodingNoise(tally.magnitude / tally.rows, tally.SquaredRepeats(), dim);
    encodings[text] = {rows, std::max(noise, std::numeric_limits<float>::min())};
  }
  return {reinterpret_cast<const char*>(sums_.data()), cache_.width() * sizeof(float), dim};
}

// Looks up the words of a text. Their sums are added later, once the new ones have been read.
void FastEncoder::Queue(size_t text, std::string_view bytes) {
  tokens_.clear();
  Tokenizer tokenizer(bytes);
  for (Token token; tokenizer.Next(token);) {
    cache_.Prefetch(token);
    tokens_.push_back(token);
  }
  tokens_.emplace_back(kEndOfLine);

  if (features_.has_word_ngrams()) AddWordNgrams(text);

  for (const Token& token : tokens_) {
    slots_.push_back(cache_.Find(token));
    if (cache_.ripe()) {
      runs_.push_back({text, slots_.size()});
      AddQueued();
    }
  }
  runs_.push_back({text, slots_.size()});
}

void FastEncoder::AddWordNgrams(size_t text) {
  hashes_.clear();
  for (const Token& token : tokens_) {
    if (!features_.Find(token).is_label) hashes_.push_back(HashText(token.text));
  }
  ngram_sum_ = Sum(text);
  features_.AddWordNgrams(hashes_, ngram_rows_);
  ngram_rows_.Flush();
}

void FastEncoder::AddQueued() {
  cache_.Settle();
  size_t start = 0;
  for (const Run& run : runs_) {
    AddRows(cache_.sums(), std::span(slots_).subspan(start, run.end - start), Sum(run.text));
    start = run.end;
  }
  slots_.clear();
  runs_.clear();
  cache_.MakeRoom();
}

}  // namespace latent::fasttext
