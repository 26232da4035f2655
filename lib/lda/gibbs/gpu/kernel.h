// One sweep on a GPU. nvcc compiles this for the card, and the tests run the same code on the CPU.
//
// The tokens are split evenly among the warps, wherever documents begin and end. A warp takes its
// tokens one at a time, and its lanes share the topics. Other warps change the same counts all the
// while, so these are read afresh from memory and changed by atomic operations:
//
// - A term's counts, directly, when a token changes its topic.
// - A document's counts likewise, if it has more tokens than there are topics. A shorter one needs
//   none: the topics of its tokens, which lie side by side, are its sparse row.
// - The totals, which every token would contend for, first in the block's shared memory.
//
// A weight has the two parts that sparse_kernel.cc describes, and q is kept in shared memory.
//
// A `Warp` has these, and nothing else differs between the card and the CPU:
//
//     EachLane(f)             Calls f(lane) for every lane, and then waits for all.
//     Choose(weight, u)       A lane in proportion to weight(lane), or -1 if all are zero.
//     Read(p)                 The latest value, past any cache that other warps do not share.
//     Add(p, n), Take(p)      Atomic. They return the old value, and Take leaves zero.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/simd/random.h"

#ifdef __CUDACC__
#define LATENT_ON_DEVICE __device__ __forceinline__
#else
#define LATENT_ON_DEVICE
#endif

namespace latent::lda::gibbs {

inline constexpr uint32_t kWarpLanes = 32;

struct GpuToken {
  uint32_t term;
  uint32_t document;
  uint32_t place;  // Of its topic.
};

struct GpuDocument {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  uint32_t first;  // The place of its first token's topic.
  uint32_t length;
  uint32_t row;  // Of its counts.
};

// The pointers are into the device's memory.
struct SweepArguments {
  // Rows start on a sector of the card's memory.
  constexpr size_t stride() const { return (size_t{topics} + 7) / 8 * 8; }

  uint32_t topics;
  uint32_t warps;
  const uint32_t* warp_starts;  // Warp w has the tokens from warp_starts[w] to warp_starts[w + 1].
  const GpuToken* tokens;
  const GpuDocument* documents;
  uint16_t* assignments;  // In order of documents.
  int32_t* document_counts;
  int32_t* term_counts;
  int64_t* totals;
  const float* alpha;
  float eta;
  float eta_sum;
  simd::Random random{0};
};

// A block's shared memory, in words of four bytes.
class SharedMemory {
 public:
  // A gap after every 32 topics puts those of one lane into different banks.
  static constexpr uint32_t Spread(uint32_t topic) { return topic + topic / kWarpLanes; }
  static constexpr size_t Words(uint32_t topics, uint32_t warps) {
    return 2 * size_t{topics} + size_t{warps} * (2 * kWarpLanes + Spread(topics));
  }

  constexpr SharedMemory(void* words, uint32_t topics, uint32_t warp_in_block)
      : unsent(static_cast<int32_t*>(words)),
        totals(static_cast<float*>(words) + topics),
        document_sums(static_cast<float*>(words) + Words(topics, warp_in_block)),
        prior_sums(document_sums + kWarpLanes),
        q(prior_sums + kWarpLanes) {}

  // For the whole block: the changes that the card's totals lack, and those as last seen.
  int32_t* unsent;
  float* totals;
  // For one warp: each lane's sums of the two parts of the weights, and q at Spread(topic).
  float* document_sums;
  float* prior_sums;
  float* q;
};

// Every thread of a block calls this, and waits for the others, before any warp samples.
template <class Warp>
LATENT_ON_DEVICE void PrepareBlock(const SweepArguments& sweep, const SharedMemory& shared,
                                   uint32_t thread, uint32_t threads) {
  for (uint32_t k = thread; k < sweep.topics; k += threads) {
    shared.unsent[k] = 0;
    shared.totals[k] = static_cast<float>(Warp::Read(sweep.totals + k));
  }
}

// From 0 up to, but not including, 1.
constexpr float UniformFrom(uint64_t bits) {
  return static_cast<float>(static_cast<uint32_t>(bits) >> 8) * 0x1p-24F;
}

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

template <class Warp>
class WarpSampler {
 public:
  LATENT_ON_DEVICE WarpSampler(const Warp& warp, const SweepArguments& sweep,
                               const SharedMemory& shared)
      : warp_(warp), sweep_(sweep), shared_(shared) {}

  LATENT_ON_DEVICE void Sample(uint32_t index_of_warp) {
    constexpr uint32_t kTokensPerRefresh = 128;
    const uint32_t begin = sweep_.warp_starts[index_of_warp];
    const uint32_t end = sweep_.warp_starts[index_of_warp + 1];
    for (uint32_t i = begin; i < end; ++i) {
      const GpuToken token = sweep_.tokens[i];
      const bool refreshes = (i - begin) % kTokensPerRefresh == kTokensPerRefresh - 1;
      if (refreshes) ExchangeTotals();
      int32_t* const term = sweep_.term_counts + token.term * sweep_.stride();
      const uint32_t old = sweep_.assignments[token.place];
      if (term != term_ || refreshes) {
        WeighTerm(term, old);
      } else {
        warp_.EachLane([&](uint32_t lane) {
          if (lane == old % kWarpLanes) Reweigh(old, -1);
        });
      }
      Redraw(token, old, sweep_.random.Fork(token.place));
    }
    ExchangeTotals();
  }

 private:
  // A count can be below zero for a moment, between the two halves of another warp's change.
  static LATENT_ON_DEVICE float AtLeastZero(float count) { return count > 0 ? count : 0; }

  // `change` is -1 for the topic that the token is being taken out of.
  LATENT_ON_DEVICE float Q(uint32_t k, int32_t change) const {
    const auto count = static_cast<float>(Warp::Read(term_ + k) + change);
    const float total = Warp::Read(shared_.totals + k) +
                        static_cast<float>(Warp::Read(shared_.unsent + k) + change);
    return (AtLeastZero(count) + sweep_.eta) / (AtLeastZero(total) + sweep_.eta_sum);
  }

  LATENT_ON_DEVICE void WeighTerm(int32_t* term, uint32_t old) {
    term_ = term;
    warp_.EachLane([&](uint32_t lane) {
      float sum = 0;
      for (uint32_t k = lane; k < sweep_.topics; k += kWarpLanes) {
        const float q = Q(k, k == old ? -1 : 0);
        shared_.q[SharedMemory::Spread(k)] = q;
        sum += sweep_.alpha[k] * q;
      }
      shared_.prior_sums[lane] = sum;
    });
  }

  LATENT_ON_DEVICE void Reweigh(uint32_t k, int32_t change) const { SetQ(k, Q(k, change)); }

  LATENT_ON_DEVICE void SetQ(uint32_t k, float fresh) const {
    float& q = shared_.q[SharedMemory::Spread(k)];
    float& sum = shared_.prior_sums[k % kWarpLanes];
    sum = AtLeastZero(sum - sweep_.alpha[k] * q) + sweep_.alpha[k] * fresh;
    q = fresh;
  }

  LATENT_ON_DEVICE void Redraw(GpuToken token, uint32_t old, simd::Random random) const {
    const GpuDocument document = sweep_.documents[token.document];
    const bool has_row = document.row != GpuDocument::kNoRow;
    int32_t* const row =
        has_row ? sweep_.document_counts + document.row * sweep_.stride() : nullptr;
    const uint16_t* const neighbours = sweep_.assignments + document.first;
    const uint32_t items = has_row ? sweep_.topics : document.length;
    const auto q = [&](uint32_t k) { return shared_.q[SharedMemory::Spread(k)]; };
    const auto prior_weight = [&](uint32_t k) { return sweep_.alpha[k] * q(k); };
    const auto document_weight = [&](uint32_t item) {
      if (!has_row)
        return document.first + item == token.place ? 0 : q(Warp::Read(neighbours + item));
      return AtLeastZero(static_cast<float>(Warp::Read(row + item) - (item == old ? 1 : 0))) *
             q(item);
    };
    const auto lane_weight = [&](uint32_t lane) {
      float sum = 0;
      for (uint32_t item = lane; item < items; item += kWarpLanes) sum += document_weight(item);
      shared_.document_sums[lane] = sum;
      return sum + shared_.prior_sums[lane];
    };

    const uint64_t bits = random.Next();
    const int lane = warp_.Choose(lane_weight, UniformFrom(bits));
    uint32_t topic = old;
    if (lane >= 0) {
      const float in_document = shared_.document_sums[lane];
      const float in_prior = shared_.prior_sums[lane];
      if (in_prior == 0 || UniformFrom(bits >> 32) * (in_document + in_prior) < in_document) {
        const uint32_t item = ChooseInLane(warp_, lane, items, document_weight, random);
        if (item < items) topic = has_row ? item : Warp::Read(neighbours + item);
      } else {
        const uint32_t k = ChooseInLane(warp_, lane, sweep_.topics, prior_weight, random);
        if (k < sweep_.topics) topic = k;
      }
    }
    // One lane decides, since they may have read a neighbour's topic at different moments.
    warp_.EachLane([&](uint32_t writer) {
      if (writer == 0) Assign(token, row, old, topic);
    });
  }

  LATENT_ON_DEVICE void Assign(GpuToken token, int32_t* row, uint32_t old, uint32_t topic) const {
    SetQ(topic, Q(topic, topic == old ? 0 : 1));
    if (topic == old) return;
    sweep_.assignments[token.place] = static_cast<uint16_t>(topic);
    Move(term_, old, topic);
    Move(shared_.unsent, old, topic);
    if (row != nullptr) Move(row, old, topic);
  }

  static LATENT_ON_DEVICE void Move(int32_t* counts, uint32_t from, uint32_t to) {
    Warp::Add(counts + to, 1);
    Warp::Add(counts + from, -1);
  }

  LATENT_ON_DEVICE void ExchangeTotals() const {
    warp_.EachLane([&](uint32_t lane) {
      for (uint32_t k = lane; k < sweep_.topics; k += kWarpLanes) {
        const int64_t change = Warp::Take(shared_.unsent + k);
        int64_t* const total = sweep_.totals + k;
        shared_.totals[k] =
            static_cast<float>(change == 0 ? Warp::Read(total) : Warp::Add(total, change) + change);
      }
    });
  }

  const Warp& warp_;
  const SweepArguments& sweep_;
  SharedMemory shared_;
  int32_t* term_ = nullptr;  // The counts that q is for.
};

}  // namespace latent::lda::gibbs
