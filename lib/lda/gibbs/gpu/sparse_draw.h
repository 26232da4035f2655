// The GPU's draw for many topics. A weight has the two parts that sparse_kernel.cc describes, and q
// is kept in shared memory for as long as the term stays the same.
//
// Only a document with more tokens than there are topics has a row of counts. A shorter one needs
// none: the topics of its tokens, which lie side by side, are its sparse row.
#pragma once

#include <cstdint>

#include "lib/lda/gibbs/gpu/sweep.h"

namespace latent::lda::gibbs {

// One of the items lane, lane + 32, lane + 64... below `count`, in proportion to weight(item).
// Returns `count` if other warps have taken all their weight away.
template <class Warp, class Weight, class Random>
LATENT_ON_DEVICE uint32_t ChooseInLane(const Warp& warp, uint32_t lane, uint32_t count,
                                       const Weight& weight, Random& random) {
  uint32_t first = lane;
  for (uint32_t step = kWarpLanes; first + step < count; step *= kWarpLanes) {
    const auto weigh = [&](uint32_t helper) {
      float sum = 0;
      for (uint32_t i = first + helper * step; i < count; i += kWarpLanes * step) sum += weight(i);
      return sum;
    };
    const int helper = warp.Choose(weigh, UniformFrom(random.Next()));
    if (helper < 0) return count;
    first += helper * step;
  }
  return first;
}

// The sum of weight(item, values[item]) over the same items. The compiler keeps each Read in its
// place, so in a plain loop each would wait for the one before.
template <class Warp, class T, class Weight>
LATENT_ON_DEVICE float SumInLane(uint32_t lane, const T* values, uint32_t count,
                                 const Weight& weight) {
  constexpr uint32_t kReadsInFlight = 8;
  float sum = 0;
  const auto add_burst = [&](uint32_t first, bool is_full) {
    const auto exists = [&](uint32_t i) { return is_full || first + i * kWarpLanes < count; };
    int32_t read[kReadsInFlight] = {};
    for (uint32_t i = 0; i < kReadsInFlight; ++i) {
      if (exists(i)) read[i] = Warp::Read(values + first + size_t{i} * kWarpLanes);
    }
    for (uint32_t i = 0; i < kReadsInFlight; ++i) {
      if (exists(i)) sum += weight(first + i * kWarpLanes, read[i]);
    }
  };
  constexpr uint32_t kBurst = kReadsInFlight * kWarpLanes;
  const uint32_t in_full_bursts = count / kBurst * kBurst;
  for (uint32_t done = 0; done < in_full_bursts; done += kBurst) add_burst(done + lane, true);
  if (in_full_bursts < count) add_burst(in_full_bursts + lane, false);
  return sum;
}

template <class Warp>
class SparseDraw {
 public:
  LATENT_ON_DEVICE SparseDraw(const Warp& warp, const SweepArguments& sweep,
                              const SharedMemory& shared)
      : warp_(warp), sweep_(sweep), shared_(shared) {}

  LATENT_ON_DEVICE void ForgetCounts() { term_ = nullptr; }

  LATENT_ON_DEVICE void Redraw(const ReadyToken& token) {
    TakeOut(token);
    const uint32_t topic =
        token.document.row == GpuDocument::kNoRow ? DrawByNeighbours(token) : DrawByRow(token);
    // One lane decides, since they may have read a neighbour's topic at different moments.
    warp_.EachLane([&](uint32_t lane) {
      if (lane != 0) return;
      Reweigh(topic, topic == token.old_topic ? 0 : 1);
      Assign<Warp>(sweep_, shared_, token, topic);
    });
  }

 private:
  LATENT_ON_DEVICE float& Q(uint32_t k) const { return shared_.q[SharedMemory::Spread(k)]; }

  // `change` is -1 for the topic that the token is being taken out of.
  LATENT_ON_DEVICE float FreshQ(uint32_t k, int32_t count, int32_t change) const {
    const float total = Warp::Read(shared_.totals + k) +
                        static_cast<float>(Warp::Read(shared_.unsent + k) + change);
    return TermProbability(sweep_, count + change, total);
  }

  LATENT_ON_DEVICE void Reweigh(uint32_t k, int32_t change) const {
    const float fresh = FreshQ(k, Warp::Read(term_ + k), change);
    float& sum = shared_.lanes->prior_sums[k % kWarpLanes];
    sum = AtLeastZero(sum - sweep_.alpha[k] * Q(k)) + sweep_.alpha[k] * fresh;
    Q(k) = fresh;
  }

  LATENT_ON_DEVICE void TakeOut(const ReadyToken& token) {
    const bool is_weighed = term_ == sweep_.TermRow(token.term);
    term_ = sweep_.TermRow(token.term);
    const auto weigh = [&](uint32_t k, int32_t count) {
      Q(k) = FreshQ(k, count, k == token.old_topic ? -1 : 0);
      return sweep_.alpha[k] * Q(k);
    };
    warp_.EachLane([&](uint32_t lane) {
      if (!is_weighed) {
        shared_.lanes->prior_sums[lane] = SumInLane<Warp>(lane, term_, sweep_.topics, weigh);
      } else if (lane == 0) {
        Reweigh(token.old_topic, -1);
      }
    });
  }

  LATENT_ON_DEVICE uint32_t DrawByNeighbours(const ReadyToken& token) const {
    const uint16_t* const topics = sweep_.assignments + token.document.first;
    const uint32_t own = token.place - token.document.first;
    return Draw(
        token, topics, token.document.length,
        [&](uint32_t item, int32_t topic) { return item == own ? 0 : Q(topic); },
        [&](uint32_t item) { return Warp::Read(topics + item); });
  }

  LATENT_ON_DEVICE uint32_t DrawByRow(const ReadyToken& token) const {
    const auto weight = [&](uint32_t k, int32_t count) {
      return AtLeastZero(static_cast<float>(count - (k == token.old_topic ? 1 : 0))) * Q(k);
    };
    return Draw(token, sweep_.DocumentRow(token.document), sweep_.topics, weight,
                [](uint32_t k) { return k; });
  }

  // The document's part of the weights is weight(item, values[item]), for the topic_of(item).
  template <class T, class Weight, class TopicOf>
  LATENT_ON_DEVICE uint32_t Draw(const ReadyToken& token, const T* values, uint32_t items,
                                 const Weight& weight, const TopicOf& topic_of) const {
    SharedMemory::Lanes& lanes = *shared_.lanes;
    const auto lane_weight = [&](uint32_t lane) {
      lanes.document_sums[lane] = SumInLane<Warp>(lane, values, items, weight);
      return lanes.document_sums[lane] + lanes.prior_sums[lane];
    };
    const int lane = warp_.Choose(lane_weight, UniformFrom(token.random_bits));
    if (lane < 0) return token.old_topic;

    simd::Random random(token.random_bits);
    const float in_document = lanes.document_sums[lane];
    const float whole = in_document + lanes.prior_sums[lane];
    if (UniformFrom(token.random_bits >> 32) * whole < in_document) {
      const auto weigh = [&](uint32_t item) { return weight(item, Warp::Read(values + item)); };
      const uint32_t item = ChooseInLane(warp_, lane, items, weigh, random);
      return item < items ? topic_of(item) : token.old_topic;
    }
    const auto weigh = [&](uint32_t k) { return sweep_.alpha[k] * Q(k); };
    const uint32_t k = ChooseInLane(warp_, lane, sweep_.topics, weigh, random);
    return k < sweep_.topics ? k : token.old_topic;
  }

  const Warp& warp_;
  const SweepArguments& sweep_;
  SharedMemory shared_;
  const int32_t* term_ = nullptr;  // The counts that q is for.
};

}  // namespace latent::lda::gibbs
