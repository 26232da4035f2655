// Labels texts with a fastText classifier, as `ft-predict --exact` does.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace latent {

// Immutable: any number of threads may use one at once. Copies share the model. One that has been
// moved from may only be assigned to or destroyed.
class Classifier {
 public:
  struct Prediction {
    std::string label;  // As the model has it, such as "__label__en".
    float probability;  // fastText's, which adds 1e-5 and so can exceed 1.
  };

  // Loads any classifier that ft-predict reads. The file may stay mapped, so replace it by renaming
  // and never overwrite it. A sleeping thread watches it, so load it after any fork. Throws
  // std::runtime_error, which names the file and the cause.
  explicit Classifier(const std::string& path);

  // Every label, in the model's order.
  std::vector<std::string> Labels() const;

  // At most `k` labels whose probability reaches `threshold`, the most probable first. The text is
  // one document, and its line breaks count as spaces. Throws std::invalid_argument if `k` is 0 or
  // `threshold` is NaN, and std::runtime_error if the model proves to be damaged.
  std::vector<Prediction> Predict(std::string_view text, std::size_t k = 1,
                                  float threshold = 0) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
