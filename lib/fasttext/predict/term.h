// The fast path adds up a text as terms. A term is the sum of a word's rows, or of a stretch of the
// rows of a very long word or of word n-grams.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// A word padded with NULs, which no word holds.
struct WordKey {
  static constexpr size_t kMaxBytes = 48;

  std::array<uint64_t, kMaxBytes / sizeof(uint64_t)> parts;

  bool operator==(const WordKey& other) const {
    uint64_t difference = 0;
    for (size_t i = 0; i < parts.size(); ++i) difference |= parts[i] ^ other.parts[i];
    return difference == 0;
  }
};

// One cache line. The floats of the sum follow it in a TermArray.
struct alignas(64) Term {
  WordKey word;  // All NULs if the term is not a whole word.
  uint32_t rows;
  float magnitude;      // At least the total of the rows' Euclidean norms.
  uint32_t ngram_hash;  // The word's HashText, if the model has word n-grams.
  bool is_label;

  float* sum() { return reinterpret_cast<float*>(this + 1); }
  const float* sum() const { return reinterpret_cast<const float*>(this + 1); }
};

// Terms whose sums have `dim` floats, padded with zeros to whole cache lines.
class TermArray {
 public:
  TermArray(size_t size, size_t dim) : lines_(Bytes(dim) / sizeof(Term)), terms_(size * lines_) {}

  static size_t Bytes(size_t dim) {
    return sizeof(Term) + simd::RoundUp(dim * sizeof(float), sizeof(Term));
  }

  size_t size() const { return terms_.size() / lines_; }
  size_t term_bytes() const { return lines_ * sizeof(Term); }
  Term& operator[](size_t index) { return terms_[index * lines_]; }
  const Term& operator[](size_t index) const { return terms_[index * lines_]; }

 private:
  size_t lines_;
  simd::AlignedArray<Term> terms_;
};

}  // namespace latent::fasttext
