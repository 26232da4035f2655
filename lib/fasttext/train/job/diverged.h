// The error of a learning rate that is too high.
#pragma once

#include "formats/remedy.h"

namespace latent::fasttext {

struct Diverged : formats::JobError {
  Diverged() : JobError("training diverged, and the weights are no longer numbers", "lower -lr") {}
};

}  // namespace latent::fasttext
