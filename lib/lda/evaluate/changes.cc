#include "lib/lda/evaluate/changes.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using Kind = TopicChange::Kind;

constexpr double kMostOf = 0.5;
constexpr double kMovedDistance = 0.25;

// How much of each topic of one model each topic of another holds: 1 if it has the topic's words as
// much to itself as the topic did. A word counts by how typical it is of the topic.
class Holdings {
 public:
  Holdings(const formats::TopicModel& from, const formats::TopicModel& to)
      : holders_(to.topics), held_(size_t{from.topics} * to.topics) {
    constexpr double kLeastShare = 0.002;
    std::vector<double> whole(from.topics);
    for (uint32_t term = 0; term < from.terms; ++term) {
      const double total = TermTotal(from, term);
      const double total_there = TermTotal(to, term);
      for (uint32_t k = 0; k < from.topics; ++k) {
        const double count = from.CountsOf(term)[k];
        if (count <= kLeastShare * total) continue;
        const double weight = count * count / total;
        whole[k] += weight * count / total;
        if (total_there == 0) continue;
        const auto factor = static_cast<float>(weight / total_there);
        for (size_t i = k * holders_; const float there : to.CountsOf(term))
          held_[i++] += factor * there;
      }
    }
    for (size_t i = 0; i < held_.size(); ++i)
      held_[i] = held_[i] > 0 ? static_cast<float>(held_[i] / whole[i / holders_]) : 0;
  }

  double Of(uint32_t topic, uint32_t holder) const { return held_[topic * holders_ + holder]; }

  std::optional<uint32_t> HolderOfMost(uint32_t topic) const {
    const std::span row(&held_[topic * holders_], holders_);
    const auto best = std::ranges::max_element(row);
    return *best >= kMostOf ? std::optional<uint32_t>(best - row.begin()) : std::nullopt;
  }

 private:
  size_t holders_;
  std::vector<float> held_;
};

struct Pair {
  double strength;
  uint32_t before;
  uint32_t after;
};

// The pairs that could be one topic, the likeliest first.
std::vector<Pair> Candidates(const Holdings& forward, const Holdings& backward, uint32_t befores,
                             uint32_t afters) {
  constexpr double kSomeOf = 0.15;
  std::vector<Pair> pairs;
  for (uint32_t i = 0; i < befores; ++i) {
    for (uint32_t j = 0; j < afters; ++j) {
      const auto [least, most] = std::minmax({forward.Of(i, j), backward.Of(j, i)});
      if (most >= kMostOf && least >= kSomeOf) pairs.push_back({least * most, i, j});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Pair::strength);
  return pairs;
}

// Sets the distances, and by them tells the topics that have moved from the same.
void Measure(const formats::TopicModel& before, const formats::TopicModel& after,
             std::vector<TopicChange>& changes) {
  std::vector<double> overlaps(changes.size());
  for (uint32_t term = 0; term < before.terms; ++term) {
    for (size_t i = 0; i < changes.size(); ++i) {
      const TopicChange& change = changes[i];
      if (!change.before || !change.after) continue;
      overlaps[i] += std::sqrt(1.0 * before.CountsOf(term)[*change.before] *
                               after.CountsOf(term)[*change.after]);
    }
  }
  const std::vector<double> sizes_before = TopicSizes(before);
  const std::vector<double> sizes_after = TopicSizes(after);
  for (size_t i = 0; i < changes.size(); ++i) {
    TopicChange& change = changes[i];
    if (!change.before || !change.after) continue;
    const double sizes = std::sqrt(sizes_before[*change.before] * sizes_after[*change.after]);
    change.distance = sizes > 0 ? std::sqrt(std::max(1 - overlaps[i] / sizes, 0.0)) : 0;
    if (change.kind >= Kind::kRenumbered && change.distance > kMovedDistance)
      change.kind = Kind::kMoved;
  }
}

}  // namespace

std::vector<TopicChange> FindChanges(const formats::TopicModel& before,
                                     const formats::TopicModel& after) {
  const Holdings forward(before, after);
  const Holdings backward(after, before);
  std::vector<TopicChange> changes;
  std::vector<bool> is_matched_before(before.topics);
  std::vector<bool> is_matched_after(after.topics);
  const auto match = [&](uint32_t i, uint32_t j) {
    if (is_matched_before[i] || is_matched_after[j]) return;
    is_matched_before[i] = is_matched_after[j] = true;
    changes.push_back({i == j ? Kind::kSame : Kind::kRenumbered, i, j});
  };
  // A topic that keeps its number and its words is itself, even if it is empty or has a twin.
  const auto tops_before = TopTerms(before, 10);
  const auto tops_after = TopTerms(after, 10);
  for (uint32_t k = 0; k < std::min(before.topics, after.topics); ++k) {
    if (tops_before[k] == tops_after[k]) match(k, k);
  }
  for (const Pair& pair : Candidates(forward, backward, before.topics, after.topics))
    match(pair.before, pair.after);
  for (uint32_t i = 0; i < before.topics; ++i) {
    const std::optional<uint32_t> holder = forward.HolderOfMost(i);
    if (!is_matched_before[i]) changes.push_back({holder ? Kind::kMerged : Kind::kGone, i, holder});
  }
  for (uint32_t j = 0; j < after.topics; ++j) {
    const std::optional<uint32_t> holder = backward.HolderOfMost(j);
    if (!is_matched_after[j]) changes.push_back({holder ? Kind::kSplit : Kind::kNew, holder, j});
  }
  Measure(before, after, changes);
  std::ranges::sort(changes, {}, [](const TopicChange& change) {
    return std::tuple(change.kind, change.after, change.before);
  });
  return changes;
}

}  // namespace latent::lda
