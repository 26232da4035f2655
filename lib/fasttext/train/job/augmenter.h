// Crops and normalises examples at random, with fastText-turbo's draws.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

// Each thread has its own augmenter.
class Augmenter {
 public:
  explicit Augmenter(const Augmentation& options) : options_(options) {}

  // `words` have single spaces between them. The result lives until the next call.
  template <class Random>
  std::string_view Alter(std::string_view words, Random& random) {
    const auto happens = [&](double probability) {
      return probability > 0 && random.Real() < probability;
    };
    if (happens(options_.crop_prob)) words = Crop(words, random);
    if (!happens(options_.norm_prob)) return words;
    normalized_.clear();
    AppendCleaned(normalized_, words, {.normalize = true});
    return normalized_;
  }

 private:
  template <class Random>
  std::string_view Crop(std::string_view words, Random& random) {
    const bool by_word = options_.crop_unit == Augmentation::Unit::kWord;
    starts_.clear();
    for (size_t i = 0; i < words.size(); ++i) {
      if (by_word ? i == 0 || words[i - 1] == ' ' : !ContinuesCharacter(words[i]))
        starts_.push_back(i);
    }
    const size_t units = starts_.size();
    starts_.push_back(words.size());
    const size_t length =
        options_.crop_min + random.Below(options_.crop_max - options_.crop_min + 1);
    if (length >= units) return words;
    const size_t first = random.Below(units - length + 1);
    return words.substr(starts_[first], starts_[first + length] - starts_[first]);
  }

  Augmentation options_;
  std::vector<size_t> starts_;
  std::string normalized_;
};

}  // namespace latent::fasttext
