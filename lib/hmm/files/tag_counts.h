// Counts the words and tags of tagged text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "lib/data/observer.h"

namespace latent::hmm {

// Words and tags are numbered in the order of their first appearance.
struct TagCounts {
  struct Use {
    uint32_t tag;
    uint64_t count;
  };

  formats::Alphabet words;
  formats::Alphabet tags;
  std::vector<std::vector<Use>> uses;          // [word]
  std::vector<uint64_t> totals;                // [tag]
  std::vector<uint64_t> openings;              // [tag]: how many sentences it opens.
  std::vector<std::vector<uint64_t>> follows;  // [tag][next tag]
};

// Text without a word, or whose columns cannot be words and tags, is a DataError.
TagCounts CountTags(const std::vector<std::string>& paths, data::Observer& observer);

}  // namespace latent::hmm
