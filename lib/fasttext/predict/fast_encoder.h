// Hidden vectors as sums of cached word sums, which reads far fewer rows than fastText's order
// does, and rounds far less.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/term_queue.h"
#include "lib/fasttext/predict/term_source.h"

namespace latent::fasttext {

// Texts are copied into a window, whose words go through each stage together: finding, hashing,
// looking up and adding. Each stage prefetches what the next one reads.
class FastEncoder final : public Encoder {
 public:
  FastEncoder(const Features& features, const TermSource& source);

  // With a projected source the vectors hold scores.
  RowView Encode(std::span<const std::string_view> texts, std::span<HiddenStats> stats) override;

 private:
  struct Word {
    WordKey key;  // Of the first bytes, if the word is longer.
    uint64_t hash;
    const Term* term;       // From the cache.
    Features::Entry entry;  // Only if there is no term.
  };
  struct NewWord {
    const Term* term;
    uint64_t hash;
    uint32_t uses;
  };

  void AddText(std::string_view text);
  void EncodeWindow();
  std::string_view TextOf(size_t word) const {
    return {&window_[edges_[2 * word]], edges_[2 * word + 1] - edges_[2 * word]};
  }
  void FindInCache(size_t words);
  void FindInVocabulary(size_t words);
  void AddTerm(const Term& term);
  void AddUncached(std::string_view text, const Word& word);
  void AddPieces(std::span<const uint32_t> ids);
  void EndText();
  void Drain();

  const Features& features_;
  const TermSource& source_;
  TermQueue queue_;
  simd::AlignedArray<float> hidden_;

  std::string window_;
  std::vector<uint32_t> text_ends_;  // Where the kEndOfLine of each text starts in the window.
  simd::AlignedArray<uint32_t> edges_;
  simd::AlignedArray<Word> words_;
  std::vector<std::pair<Word*, Token>> misses_;  // The words that are not in the cache.
  WordCache::Visit* cache_ = nullptr;

  // The words whose terms are new since the last Drain, and a lossy index of them.
  std::vector<NewWord> new_words_;
  std::array<uint8_t, 2048> new_word_of_hash_{};

  RowBuffer word_rows_;  // Never full, since a word with a key has few rows.
  RowBuffer piece_rows_;
  std::vector<uint32_t> ngram_hashes_;  // Of the text at hand.
};

}  // namespace latent::fasttext
