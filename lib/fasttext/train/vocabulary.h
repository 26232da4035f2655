// Counts the tokens of a training text, and orders them as fastText does.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

class Vocabulary {
 public:
  // Whenever counting passes this many distinct tokens, the rarest are dropped.
  static constexpr size_t kDefaultLimit = 22'500'000;

  explicit Vocabulary(std::string label_prefix, size_t limit = kDefaultLimit);

  // The order of arrival matters: it decides the order of equally frequent tokens.
  void Count(std::span<const Token> tokens);

  // Sorts words before labels, each by falling count, and then drops the rare ones.
  void Prune(int64_t min_word_count, int64_t min_count_label);

  // Gives a pruned vocabulary to the model, whose views live until this changes.
  void Describe(formats::FastTextModel& model) const;

 private:
  bool IsLabel(uint32_t id) const { return tokens_[id].starts_with(label_prefix_); }

  std::string label_prefix_;
  size_t limit_;
  int64_t floor_ = 1;
  TokenTable tokens_;
  std::vector<int64_t> counts_;
  int64_t total_ = 0;
};

}  // namespace latent::fasttext
