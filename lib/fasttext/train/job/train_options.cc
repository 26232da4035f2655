#include "lib/fasttext/train/job/train_options.h"

#include <fmt/format.h>

#include "formats/remedy.h"

namespace latent::fasttext {

void TrainOptions::Check(bool is_autotuned) const {
  const auto refuse = [](bool is_wrong, const std::string& cause, const char* remedy = "") {
    if (is_wrong) throw formats::OptionError(cause, remedy);
  };
  const formats::FastTextSettings settings = Settings();
  for (const auto& [name, field, setting, min, max] : kIntegerOptions) {
    refuse(settings.*setting < min || settings.*setting > max,
           fmt::format("{} must be from {} to {}", name, min, max));
  }
  refuse(!(lr.value_or(1) > 0 && settings.t > 0), "lr and t must be above 0");
  refuse(label.empty(), "the label prefix is empty");
  refuse(!exact && epoch == 0, "nothing is learnt without an epoch", "raise -epoch");
  refuse(settings.has_ngrams() && settings.bucket == 0, "there are no buckets",
         "-bucket 0 leaves no room for the n-grams of -maxn or -wordNgrams");
  refuse(!exact && !is_autotuned && !maxn && settings.maxn == 0 && settings.minn > 0,
         "there would be no character n-grams", "-minn needs a -maxn");
  refuse(!exact && settings.maxn > 0 && settings.minn > settings.maxn,
         "there would be no character n-grams",
         "-minn is above -maxn; raise -maxn, or set it to 0 for none");
  refuse(!is_supervised() && settings.ws == 0, "the window is empty",
         "-ws 0 leaves a word no context");
  for (const double chance : {augmentation.crop_prob, augmentation.norm_prob})
    refuse(!(chance >= 0 && chance <= 1), "cropProb and normProb must be from 0 to 1");
  refuse(augmentation.crop_min < 1, "cropMin must be at least 1");
  refuse(augmentation.crop_prob > 0 && augmentation.crop_max < augmentation.crop_min,
         "a crop has no possible length", "-cropProb needs a -cropMax of at least -cropMin");
  refuse(!is_supervised() && augmentation.any(), "the text cannot be augmented",
         "-cropProb and -normProb are for classifiers, not word vectors");
  refuse((!is_supervised() || exact) && (balance || !weights.empty()), "labels cannot be weighed",
         "--weight and --balance are for classifiers, without --exact");
  refuse(!is_supervised() && is_autotuned, "there are no labels to tune on",
         "--autotune-validation is for classifiers, not word vectors");
}

formats::FastTextSettings TrainOptions::Settings() const {
  formats::FastTextSettings settings;
  if (!is_supervised()) {
    settings = {.min_count = 5,
                .loss = formats::Loss::kNegativeSampling,
                .kind = model,
                .minn = 3,
                .maxn = 6};
  }
  for (const IntegerOption& option : kIntegerOptions)
    settings.*option.setting = (this->*option.field).value_or(settings.*option.setting);
  settings.loss = loss.value_or(settings.loss);
  settings.t = t.value_or(settings.t);
  return settings;
}

ExampleRules TrainOptions::Rules() const {
  return {label, is_supervised() && !exact, loss == formats::Loss::kOneVsAll};
}

}  // namespace latent::fasttext
