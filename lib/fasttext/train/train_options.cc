#include "lib/fasttext/train/train_options.h"

#include <stdexcept>

namespace latent::fasttext {

void TrainOptions::Check() const {
  if (settings.has_ngrams() && settings.bucket == 0) {
    throw std::invalid_argument("-bucket 0 leaves no room for the n-grams of -maxn or -wordNgrams");
  }
  if (!exact && settings.maxn > 0 && settings.minn > settings.maxn) {
    throw std::invalid_argument(
        "-minn is above -maxn; raise -maxn, or set it to 0 for no character n-grams");
  }
  if (!is_supervised() && settings.ws == 0)
    throw std::invalid_argument("-ws 0 leaves a word no context");
  if (augmentation.crop_prob > 0 && augmentation.crop_max < augmentation.crop_min) {
    throw std::invalid_argument("-cropProb needs a -cropMax of at least -cropMin");
  }
  if (!is_supervised() && augmentation.any()) {
    throw std::invalid_argument("-cropProb and -normProb are for classifiers, not word vectors");
  }
}

}  // namespace latent::fasttext
