// The epochs: every thread goes through its examples while the learning rate falls to zero.
#pragma once

#include "lib/data/observer.h"
#include "lib/fasttext/train/example_stream.h"

namespace latent::fasttext {

// Trains the matrices of `inputs.model`, to which `input` and `output` give write access. Returns
// the mean loss near the end, or NaN if no example taught anything.
double Descend(const TrainingInputs& inputs, MutableRows input, MutableRows output,
               data::Observer& observer);

}  // namespace latent::fasttext
