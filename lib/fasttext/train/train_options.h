// Everything that can be chosen about training.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/files/examples.h"

namespace latent::fasttext {

// fastText-turbo's ways to make a classifier better on short or messy text. Its choices are drawn
// afresh for each example in each epoch.
struct Augmentation {
  enum class Unit { kCharacter, kWord };

  double crop_prob = 0;
  int32_t crop_min = 1;
  int32_t crop_max = 0;
  Unit crop_unit = Unit::kCharacter;
  double norm_prob = 0;

  bool any() const { return crop_prob > 0 || norm_prob > 0; }
};

// fastText's default for word vectors, and for retraining a pruned classifier.
inline constexpr double kWordVectorRate = 0.05;

struct TrainOptions {
  // Throws std::invalid_argument for options that do not go together.
  void Check() const;
  bool is_supervised() const { return settings.kind == formats::ModelKind::kSupervised; }
  bool shuffles() const { return shuffle || (is_supervised() && !exact); }

  ExampleInputs input;
  // As fastText trains: with its defaults, in the file's order, and with no check of the labels.
  bool exact = false;
  bool shuffle = false;
  formats::FastTextSettings settings;  // Its number of epochs is not used.
  std::optional<int32_t> epoch;        // See schedule.h for these two.
  std::optional<double> lr;
  int32_t min_count_label = 0;
  std::string pretrained_vectors;  // A .vec file, if not empty.
  Augmentation augmentation;
  int32_t seed = 0;
  int threads = 1;
  size_t example_cache_bytes = 128 << 20;  // Examples beyond these are parsed again every epoch.
};

}  // namespace latent::fasttext
