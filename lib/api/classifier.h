// Trains fastText classifiers and labels texts with them, as ft-train and ft-predict do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "context.h"

namespace latent {

namespace fasttext {
class Classifier;
class Model;
}  // namespace fasttext

// Immutable: any number of threads may use one at once, also after fork. Copies share the model.
// One that has been moved from may only be assigned to or destroyed. Calls throw
// std::invalid_argument for bad options, and std::runtime_error for bad data or a damaged model.
class Classifier {
 public:
  struct Prediction {
    std::string label;  // As the model has it, such as "__label__en".
    float probability;  // fastText's, which adds 1e-5 and so can exceed 1.
  };

  struct Score {
    std::uint32_t label;  // Its place in Labels().
    float probability;
  };

  struct Example {
    std::vector<std::string_view>
        labels;  // With or without the prefix. Only kOneVsAll allows none.
    std::string_view text;
  };

  enum class Loss { kHierarchical = 1, kNegativeSampling, kSoftmax, kOneVsAll };

  // ft-train's flags. What is unset gets its default there.
  struct TrainOptions {
    std::optional<std::int32_t> dim, epoch, word_ngrams, minn, maxn, bucket;
    std::optional<std::int32_t> min_count, min_count_label, neg, lr_update_rate, seed;
    std::optional<double> lr;
    std::optional<Loss> loss;
    std::optional<std::string> label;  // The prefix.
    bool exact = false;
  };

  // Loads any classifier that ft-predict reads. A file of over 32 MB stays mapped, so replace it by
  // renaming and never overwrite it.
  explicit Classifier(const std::string& path);
  // The same from a copy of the bytes of an uncompressed file.
  static Classifier FromBytes(std::string_view bytes);

  // One seed gives one model, on any number of threads.
  static Classifier Train(const std::vector<Example>& examples, const TrainOptions& options,
                          Context& context);

  std::string ToBytes() const;
  void Save(const std::string& path) const;  // Writes the whole file, or leaves it as it was.

  // Every label, in the model's order.
  std::vector<std::string> Labels() const;

  // At most `k` labels whose probability reaches `threshold`, the most probable first, as
  // `ft-predict --exact` gives them. The text is one document, and its line breaks count as spaces.
  std::vector<Prediction> Predict(std::string_view text, std::size_t k = 1,
                                  float threshold = 0) const;

  // The same labels for many texts, on the fast path: probabilities within 2e-5 of exact
  // arithmetic.
  std::vector<std::vector<Prediction>> Predict(const std::vector<std::string_view>& texts,
                                               Context& context, std::size_t k = 1,
                                               float threshold = 0) const;

  // The fast path without the labels' names.
  std::vector<Score> Rank(std::string_view text, std::size_t k = 1, float threshold = 0) const;

  // The same for `count` texts. Any thread may call `read`, to have one appended to `bytes`. A
  // caller who compares the probabilities with `cutoffs` finds each on the same side as fastText's.
  using TextReader = std::function<void(std::size_t index, std::string& bytes)>;
  std::vector<std::vector<Score>> Rank(std::size_t count, const TextReader& read, Context& context,
                                       std::size_t k = 1, float threshold = 0,
                                       const std::vector<double>& cutoffs = {}) const;

  // For the library's own use. The guard of `loading` watches the model's file.
  Classifier(fasttext::Model model, const std::string& label_prefix,
             std::shared_ptr<data::Context> loading);
  const fasttext::Classifier& internal() const;

 private:
  struct Impl;
  explicit Classifier(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
