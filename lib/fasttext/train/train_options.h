// Everything that can be chosen about training.
#pragma once

#include <cstdint>
#include <string>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/files/json_examples.h"

namespace latent::fasttext {

// fastText-turbo's ways to make a classifier better on short or messy text. Its choices are drawn
// afresh for each example in each epoch.
struct Augmentation {
  enum class Unit { kCharacter, kWord };

  double crop_probability = 0;
  int32_t crop_min = 1;
  int32_t crop_max = 0;
  Unit crop_unit = Unit::kCharacter;
  double normalize_probability = 0;

  bool any() const { return crop_probability > 0 || normalize_probability > 0; }
};

struct TrainOptions {
  std::string input;
  ExampleFormat format;
  bool shuffle = false;
  formats::FastTextSettings settings;
  double rate = 0.1;
  int32_t min_label_count = 0;
  std::string pretrained_vectors;  // A .vec file, if not empty.
  Augmentation augmentation;
  int32_t seed = 0;
  int threads = 1;
  size_t example_cache_bytes = 128 << 20;  // Examples beyond these are parsed again every epoch.
};

}  // namespace latent::fasttext
