// Counts the tokens of a training text, and orders them as fastText does.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/data/context.h"
#include "lib/fasttext/token.h"
#include "lib/fasttext/train/job/training_text.h"

namespace latent::fasttext {

class Vocabulary {
 public:
  // Whenever counting passes about this many distinct tokens, the rarest are dropped.
  static constexpr size_t kDefaultLimit = 22'500'000;

  // The tokens are dealt out by their hashes to parts, which threads count side by side. Only with
  // one part do equally frequent tokens come in fastText's order.
  Vocabulary(std::string label_prefix, size_t parts, size_t limit = kDefaultLimit);

  // The order of arrival matters: it decides the order of equally frequent tokens.
  void Count(const TrainingText& text, data::Context& context);
  void Count(std::span<const Token> tokens);

  // Sorts words before labels, each by falling count, and then drops the rare ones.
  void Prune(int64_t min_word_count, int64_t min_count_label, parallel::ThreadPool& pool);

  // These hold from Prune until the next Count.
  const std::vector<formats::CountedToken>& words() const { return words_; }
  const std::vector<formats::CountedToken>& labels() const { return labels_; }
  int64_t tokens() const;  // With those that were dropped.

 private:
  struct alignas(64) Part {
    TokenTable tokens;
    std::vector<int64_t> counts;
    int64_t floor = 1;
    int64_t total = 0;
  };

  size_t PartOf(const Token& token) const;
  bool IsLabel(std::string_view text) const { return text.starts_with(label_prefix_); }
  void Count(Part& part, std::span<const Token> tokens) const;
  void Prune(Part& part, int64_t min_word_count, int64_t min_count_label) const;
  void Merge();

  std::string label_prefix_;
  size_t limit_of_part_;
  std::vector<Part> parts_;
  std::vector<formats::CountedToken> words_;
  std::vector<formats::CountedToken> labels_;
};

}  // namespace latent::fasttext
