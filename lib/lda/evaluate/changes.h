// What became of the topics of one model in another. docs/methods.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "formats/lda/topic_model.h"

namespace latent::lda {

inline constexpr uint32_t kMaxComparedTopics = 4096;

struct TopicChange {
  // A merged topic names the one that it joined, and a split one that from which it came.
  enum class Kind { kNew, kGone, kMerged, kSplit, kMoved, kRenumbered, kSame };

  Kind kind;
  std::optional<uint32_t> before;
  std::optional<uint32_t> after;
  std::optional<double> distance;  // Hellinger's, between the words of the two.
};

// The models have the same terms. Every topic of either has an entry, and the entries are in the
// order of their kinds.
std::vector<TopicChange> FindChanges(const formats::TopicModel& before,
                                     const formats::TopicModel& after);

}  // namespace latent::lda
