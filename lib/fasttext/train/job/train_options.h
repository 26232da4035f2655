// Everything that can be chosen about training.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "formats/fasttext/fasttext_model.h"
#include "formats/limits.h"
#include "lib/fasttext/examples.h"
#include "lib/fasttext/token.h"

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

// The options are named as fastText's. One that is unset gets the default for the kind of model,
// and is the only sort that autotune searches.
struct TrainOptions {
  // Throws an OptionError for options that are out of range or do not go together.
  void Check(bool is_autotuned = false) const;
  formats::FastTextSettings Settings() const;
  ExampleRules Rules() const;

  bool is_supervised() const { return model == formats::ModelKind::kSupervised; }
  // Whether examples are learnt one by one, as fastText does on one thread, or else in minibatches.
  bool is_sequential(int threads) const { return exact && (!may_use_threads || threads == 1); }
  bool shuffles(int threads) const {
    return shuffle || (is_supervised() && !is_sequential(threads));
  }
  // The text of word vectors is often one line, and its examples need not end with a block.
  bool needs_whole_lines() const { return is_supervised() || shuffle; }

  formats::ModelKind model = formats::ModelKind::kSupervised;
  // As fastText trains: with its defaults, with no check of the labels, and to its bytes.
  bool exact = false;
  bool may_use_threads = false;  // Exact training then gives up the bytes, unless there is one.
  bool shuffle = false;
  std::string label{kDefaultLabelPrefix};
  std::optional<int32_t> epoch;  // See schedule.h for these two.
  std::optional<double> lr;
  std::optional<formats::Loss> loss;
  std::optional<int32_t> dim, word_ngrams, minn, maxn, bucket, min_count, ws, neg, lr_update_rate;
  std::optional<double> t;
  int32_t min_count_label = 0;
  Augmentation augmentation;
  std::map<std::string, double> weights;  // By the names of labels.
  bool balance = false;                   // Also weighs each label by the inverse of its count.
  double rehearsal = 4;  // Made-up examples for each real one, when a classifier has a base.
  int32_t seed = 0;
  // A classifier of few labels may come back with fewer dimensions than `dim`. See WriteTrained.
  bool may_stay_narrow = false;
  size_t example_cache_bytes = 128 << 20;  // Examples beyond these are parsed again every epoch.
};

// A whole number that a model stores, and its range.
struct IntegerOption {
  const char* name;
  std::optional<int32_t> TrainOptions::*field;
  int32_t formats::FastTextSettings::*setting;
  int64_t min = 0;
  int64_t max = INT32_MAX;
};

inline constexpr auto kIntegerOptions = [] {
  using Settings = formats::FastTextSettings;
  return std::to_array<IntegerOption>(
      {{"dim", &TrainOptions::dim, &Settings::dim, 1, formats::kMaxDimensions},
       {"epoch", &TrainOptions::epoch, &Settings::epoch},
       {"wordNgrams", &TrainOptions::word_ngrams, &Settings::word_ngrams, 0,
        formats::kMaxNgramLength},
       {"minn", &TrainOptions::minn, &Settings::minn, 0, formats::kMaxNgramLength},
       {"maxn", &TrainOptions::maxn, &Settings::maxn, 0, formats::kMaxNgramLength},
       {"bucket", &TrainOptions::bucket, &Settings::bucket, 0, formats::kMaxBuckets},
       {"minCount", &TrainOptions::min_count, &Settings::min_count},
       {"ws", &TrainOptions::ws, &Settings::ws, 0, 1'000'000'000},
       {"neg", &TrainOptions::neg, &Settings::neg, 0, 1'000'000},
       {"lrUpdateRate", &TrainOptions::lr_update_rate, &Settings::lr_update_rate}});
}();

}  // namespace latent::fasttext
