// Reads what a model is trained on: sequences, or tagged text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/hmm/sequences/tagged_text.h"
#include "lib/hmm/files/input/sequence_options.h"
#include "lib/hmm/train/baum_welch.h"
#include "lib/hmm/train/tagger.h"

namespace latent::hmm {

// Reads with a model's `symbols`, or if that is null, with those that occur, arranged.
Observations ReadObservations(const std::vector<std::string>& paths, SequenceOptions options,
                              const formats::Alphabet* symbols, data::Context& context);

// Reads the columns of any `model`, for a density of this type.
Observations ReadMeasurements(const std::vector<std::string>& paths, const SequenceOptions& options,
                              formats::Density::Type type, const formats::HmmParameters* model,
                              data::Context& context);

// Turns the symbols that were met into those of a model: numbers in their order, then other names
// in that of their bytes, without the marks of missing values. Doubtful numbers are a DataError.
void ArrangeSymbols(Observations& observations, const SequenceOptions& options);

// Text without a word, or whose columns cannot be words and tags, is a DataError. Any `visit` also
// gets each word, and each end of a sentence at least once.
using TaggedLine = formats::TaggedTextParser::Line;
TagCounts CountTags(const std::vector<std::string>& paths, const SequenceOptions& options,
                    data::Context& context,
                    const std::function<void(const TaggedLine&)>& visit = {});

}  // namespace latent::hmm
