// Trains a supervised model. With one thread the result is fastText's, byte for byte.
#pragma once

#include <cstdint>
#include <string>

#include "formats/bytes.h"
#include "formats/fasttext_model.h"
#include "lib/data/observer.h"
#include "lib/data/word_vectors.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/vocabulary.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

struct TrainOptions {
  formats::FastTextSettings settings;
  double rate = 0.1;
  int32_t min_label_count = 0;
  std::string label_prefix{kDefaultLabelPrefix};
  std::string pretrained_vectors;  // A .vec file, if not empty.
  int32_t seed = 0;
  int threads = 1;
  size_t example_cache_bytes = 128 << 20;  // Examples beyond these are parsed again every epoch.
};

// Owns what its model's views point to.
class TrainedModel {
 public:
  // Trains on the text at `path`.
  TrainedModel(const std::string& path, const TrainOptions& options, data::Observer& observer);
  TrainedModel(const TrainedModel&) = delete;
  TrainedModel& operator=(const TrainedModel&) = delete;

  const formats::FastTextModel& model() const { return model_; }

  // Each label with its row of the output matrix, in the .vec format.
  void WriteOutputVectors(const formats::ByteSink& sink) const;

 private:
  data::WordVectors AddPretrainedWords(const std::string& path);
  void AllocateMatrices();
  void CopyPretrainedRows(const data::WordVectors& vectors, const Features& features);

  Vocabulary vocabulary_;
  simd::AlignedArray<float> input_;
  simd::AlignedArray<float> output_;
  formats::FastTextModel model_;
};

}  // namespace latent::fasttext
