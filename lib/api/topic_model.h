// Lists the topics of a model and finds them in documents, as lda-topics and lda-infer do.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace latent {

// Immutable: any number of threads may use one at once. Copies share the model. One that has been
// moved from may only be assigned to or destroyed.
class TopicModel {
 public:
  struct Word {
    std::string text;    // Or its column, such as "#17", if the model has no word for it.
    double probability;  // Within the topic.
  };

  struct Topic {
    double share;             // Of the tokens that the model was trained on.
    std::vector<Word> words;  // The most probable first.
  };

  struct Mixture {
    std::size_t known_words;    // If there are none, the shares are the model's prior.
    std::vector<float> shares;  // One for each topic. They sum to 1.
  };

  // Loads a model from lda-train. The file may stay mapped, so replace it by renaming and never
  // overwrite it. Throws
  // std::runtime_error, which names the file and the cause.
  explicit TopicModel(const std::string& path);

  // Every topic, in the model's order, with at most `words` words each.
  std::vector<Topic> Topics(std::size_t words = 10) const;

  // The text is one document, and is cut into words by the rules of the training corpus. Throws
  // std::invalid_argument if it is not UTF-8, and std::runtime_error if the model has no words,
  // or has words with spaces and was not trained with --tokenized.
  Mixture Infer(std::string_view text) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
