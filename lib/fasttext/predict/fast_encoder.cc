#include "lib/fasttext/predict/fast_encoder.h"

#include <algorithm>

#include "lib/fasttext/predict/margin.h"

namespace latent::fasttext {

FastEncoder::FastEncoder(const Features& features, const InputRows& input, WordCache& cache)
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

RowView FastEncoder::Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) {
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

void FastEncoder::AddWordNgrams(float* sum) {
  hashes_.clear();
  for (const Token& token : tokens_) {
    if (!features_.Find(token).is_label) hashes_.push_back(HashText(token.text));
  }
  ngram_sum_ = sum;
  features_.AddWordNgrams(hashes_, ngram_rows_);
  ngram_rows_.Flush();
}

}  // namespace latent::fasttext
