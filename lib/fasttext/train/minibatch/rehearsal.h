// Made-up examples that keep a classifier from forgetting while it learns from new ones alone
// (pseudo-rehearsal; Robins, 1995). Each is a bag of the base's own rows, with the base's answer.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/fasttext/train/job/continuation.h"
#include "lib/fasttext/train/minibatch/example_list.h"

namespace latent::fasttext::minibatch {

// Threads share one.
class Rehearsal {
 public:
  // `features` are those of `model`, which has the base's vocabulary. The base outlives this.
  Rehearsal(const Model& base, const formats::FastTextModel& model, const Features& features,
            parallel::ThreadPool& pool);

  // Appends each of the `real` examples, and after each about `ratio` made-up ones.
  void Interleave(const ExampleList& real, double ratio, simd::Random& random,
                  ExampleList& examples) const;

 private:
  using Bag = std::vector<uint32_t>;  // Of the base's rows.

  // How many times commoner a row is in the examples of a label than in all.
  struct Lift {
    uint32_t label = 0;
    float factor = 0;
  };
  static constexpr size_t kGuesses = 3;  // The labels that a row or an example is taken for.

  void EstimateFrequencies(const formats::FastTextModel& base, parallel::ThreadPool& pool);
  void SortByLabel(const formats::FastTextModel& base, float row_length,
                   parallel::ThreadPool& pool);
  float Frequency(uint32_t row, uint32_t label) const;
  std::vector<Ranking> Rank(std::span<const Bag> bags, size_t k, float length = 0) const;
  std::vector<Bag> MakeUp(std::span<const Bag> real, size_t count, simd::Random& random) const;
  Bag Draw(uint32_t label, size_t size, simd::Random& random) const;

  InputRows input_;
  std::unique_ptr<OutputLayer> output_;
  formats::Loss loss_;
  InheritedRows rows_;
  std::vector<uint32_t> labels_;    // The model's number for each of the base's.
  std::vector<float> frequencies_;  // Each row's share in the examples that the base has seen.
  std::vector<std::array<Lift, kGuesses>> lifts_;  // For each row.
  // Lists to draw from, in which what is commoner is repeated.
  std::vector<uint32_t> common_labels_;
  Bag common_rows_;
  std::vector<Bag> telling_rows_;  // For each label, the common rows that point to it.
};

}  // namespace latent::fasttext::minibatch
