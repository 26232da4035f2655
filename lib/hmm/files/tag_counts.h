// Counts the words and tags in files of tagged text.
#pragma once

#include <string>
#include <vector>

#include "formats/hmm/sequences/tagged_text.h"
#include "lib/data/observer.h"
#include "lib/hmm/train/tagger.h"

namespace latent::hmm {

// Text without a word, or whose columns cannot be words and tags, is a DataError.
TagCounts CountTags(const std::vector<std::string>& paths, data::Observer& observer,
                    const formats::TaggedTextOptions& options = {},
                    const std::string& encoding = "");

}  // namespace latent::hmm
