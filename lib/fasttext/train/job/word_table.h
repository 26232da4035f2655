// What training word vectors needs to know about each word.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "lib/fasttext/features.h"

namespace latent::fasttext {

class WordTable {
 public:
  WordTable(const formats::FastTextModel& model, const Features& features) {
    RowBuffer buffer(RowBuffer::AppendTo(rows_));
    for (uint32_t word = 0; word < model.words.size(); ++word) {
      features.AddWord(model.words[word].text, {.id = word}, buffer);
      buffer.Flush();
      starts_.push_back(rows_.size());
      const float share =
          static_cast<float>(model.words[word].count) / static_cast<float>(model.training_tokens);
      const double ratio = model.settings.t / share;
      keep_probabilities_.push_back(static_cast<float>(std::sqrt(ratio) + ratio));
    }
  }

  std::span<const uint32_t> Rows(uint32_t word) const {
    return std::span(rows_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
  }

  // Frequent words are mostly passed over.
  float keep_probability(uint32_t word) const { return keep_probabilities_[word]; }

 private:
  std::vector<uint32_t> rows_;
  std::vector<size_t> starts_ = {0};
  std::vector<float> keep_probabilities_;
};

}  // namespace latent::fasttext
