// Loads the files that a job needs whole: a model, word vectors to start from, and thresholds.
#pragma once

#include <string>
#include <vector>

#include "formats/fasttext/word_vectors.h"
#include "lib/data/context.h"
#include "lib/fasttext/label_names.h"
#include "lib/fasttext/model.h"
#include "lib/fasttext/train/job/train_options.h"

namespace latent::fasttext {

// A plain file stays mapped, and the context's guard watches it.
Model LoadModel(const std::string& path, data::Context& context);

// The same, or for a .vec file a model that has its words and nothing else.
Model LoadModelOrVectors(const std::string& path, data::Context& context);

// Vectors of another dimension than that of the options are a DataError, as are more or fewer than
// the .vec file declares. Exact training leaves any further ones unread, as fastText does.
formats::WordVectors LoadPretrainedVectors(const std::string& path, const TrainOptions& options,
                                           data::Context& context);

// Replaces the `thresholds` of the labels that the file lists.
void LoadThresholds(const std::string& path, const LabelNames& names, std::span<double> thresholds,
                    data::Context& context);

}  // namespace latent::fasttext
