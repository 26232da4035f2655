// Class weights as logit adjustment (Menon et al., 2021). Training sees each score with an offset
// that favours the light labels, so the model learns to favour the heavy ones by as much. Weighing
// the steps would do the same for unclear examples, but nothing once all have been learnt by heart.
#pragma once

#include <vector>

#include "lib/fasttext/train/job/training_job.h"

namespace latent::fasttext::minibatch {

// One for each output row, or none if no label has a weight. A weight for a label that the model
// lacks is ignored.
std::vector<float> ScoreOffsets(const TrainingJob& job);

}  // namespace latent::fasttext::minibatch
