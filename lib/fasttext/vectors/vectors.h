// The vectors of words and sentences, and the words nearest to them, with fastText's rounding.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/features.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/model.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

using Vector = std::vector<float>;

// Threads may share the vectors.
class Vectors {
 public:
  struct Named {
    std::string text;
    Vector vector;
  };
  struct Neighbour {
    std::string_view word;
    float similarity;  // The cosine.
  };

  explicit Vectors(Model model, std::string_view label_prefix = kDefaultLabelPrefix);

  const Model& model() const { return model_; }
  const Features& features() const { return features_; }
  const InputRows& input() const { return input_; }

  // The mean of the word's own row, if it has one, and those of its character n-grams.
  Vector OfWord(std::string_view word) const;

  bool HasVector(std::string_view word) const;  // Whether its vector is more than zeros.

  // For a classifier, the hidden vector. Otherwise the mean of the words' unit vectors.
  Vector OfSentence(std::string_view line) const;

  // The rows that OfWord takes the mean of.
  std::vector<Named> Ngrams(std::string_view word) const;

  // The first call works out the unit vector of every word in the vocabulary.
  std::vector<Neighbour> Neighbours(std::string_view word, size_t k) const;
  // The words nearest to a - b + c.
  std::vector<Neighbour> Analogy(std::span<const std::string_view, 3> words, size_t k) const;

 private:
  Features::Entry OwnRow(std::string_view word) const;
  std::vector<Neighbour> Nearest(const Vector& query, std::span<const std::string_view> except,
                                 size_t k) const;
  MutableRows UnitVectors() const;

  Model model_;
  Features features_;
  InputRows input_;
  mutable std::once_flag units_made_;
  mutable simd::AlignedArray<float> units_;
};

}  // namespace latent::fasttext
