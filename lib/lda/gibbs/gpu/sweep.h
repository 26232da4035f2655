// What a sweep on a GPU works on, and the steps that its two kinds of draw share. kernel.h has the
// whole.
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
inline constexpr uint32_t kMaxWarpsPerBlock = 8;

struct GpuToken {
  uint32_t term;
  uint32_t document;
  uint32_t place;  // Where the token's topic is kept.
};

struct GpuDocument {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  uint32_t first;  // The place of its first token's topic.
  uint32_t length;
  uint32_t row;  // The document's row of counts.
};

// A token with all that its draw needs, and that no other warp changes.
struct alignas(16) ReadyToken {
  uint64_t random_bits;
  uint32_t term;
  uint32_t old_topic;
  uint32_t place;
  GpuDocument document;
};

// Rows are padded with zeros to whole sectors of the card's memory.
constexpr uint32_t GpuStride(uint32_t topics) { return (topics + 7) / 8 * 8; }

// The pointers are into the device's memory.
struct SweepArguments {
  constexpr int32_t* TermRow(uint32_t term) const {
    return term_counts + size_t{term} * GpuStride(topics);
  }
  constexpr int32_t* DocumentRow(GpuDocument document) const {
    return document_counts + size_t{document.row} * GpuStride(topics);
  }

  bool dense;
  uint32_t topics;
  uint32_t warps;
  const uint32_t* warp_starts;  // Warp w has the tokens from warp_starts[w] to warp_starts[w + 1].
  const GpuToken* tokens;
  const GpuDocument* documents;
  uint16_t* assignments;  // The topics, in order of documents.
  int32_t* document_counts;
  int32_t* term_counts;
  int64_t* totals;  // The totals and alpha are one row each.
  const float* alpha;
  float eta;
  float eta_sum;
  simd::Random random{0};
};

// A block's shared memory, as one of its warps sees it.
class SharedMemory {
 public:
  // A gap after every 32 topics puts those of one lane into different banks.
  static constexpr uint32_t Spread(uint32_t topic) { return topic + topic / kWarpLanes; }
  static constexpr uint32_t Bytes(uint32_t topics, uint32_t warps) {
    return 2 * RowBytes(topics) + warps * (sizeof(Lanes) + RowBytes(Spread(topics)));
  }

  // A warp's arrays have an item for each lane.
  struct Lanes {
    ReadyToken tokens[kWarpLanes];
    uint32_t nominees[kWarpLanes];    // For DenseDraw.
    float document_sums[kWarpLanes];  // SparseDraw sums the weights' two parts.
    float prior_sums[kWarpLanes];
  };

  LATENT_ON_DEVICE SharedMemory(char* bytes, uint32_t topics, uint32_t warp_in_block)
      : unsent(reinterpret_cast<int32_t*>(bytes)),
        totals(reinterpret_cast<float*>(bytes + RowBytes(topics))),
        lanes(reinterpret_cast<Lanes*>(bytes + Bytes(topics, warp_in_block))),
        q(reinterpret_cast<float*>(lanes + 1)) {}

  // For the whole block: the changes that the card's totals lack, and the totals as last seen.
  int32_t* unsent;
  float* totals;
  // The members below belong to one warp.
  Lanes* lanes;
  float* q;  // For SparseDraw, at Spread(topic).

 private:
  static constexpr uint32_t RowBytes(uint32_t size) { return GpuStride(size) * sizeof(float); }
};

// Returns a number from 0 up to, but not including, 1.
constexpr float UniformFrom(uint64_t bits) {
  return static_cast<float>(static_cast<uint32_t>(bits) >> 8) * 0x1p-24F;
}

// A count can be below zero for a moment, between the two halves of another warp's change.
constexpr float AtLeastZero(float count) { return count > 0 ? count : 0; }

// The q of sparse_kernel.cc, from a term's tokens in a topic and all the tokens in it.
constexpr float TermProbability(const SweepArguments& sweep, int32_t count, float total) {
  return (AtLeastZero(static_cast<float>(count)) + sweep.eta) /
         (AtLeastZero(total) + sweep.eta_sum);
}

// Only one lane of a warp calls this.
template <class Warp>
LATENT_ON_DEVICE void Assign(const SweepArguments& sweep, const SharedMemory& shared,
                             const ReadyToken& token, uint32_t topic) {
  if (topic == token.old_topic) return;
  const auto move = [&](int32_t* counts) {
    Warp::Add(counts + topic, 1);
    Warp::Add(counts + token.old_topic, -1);
  };
  sweep.assignments[token.place] = static_cast<uint16_t>(topic);
  move(sweep.TermRow(token.term));
  move(shared.unsent);
  if (token.document.row != GpuDocument::kNoRow) move(sweep.DocumentRow(token.document));
}

}  // namespace latent::lda::gibbs
