// One sweep on a GPU. nvcc compiles this for the card, and the tests run the same code on the CPU.
//
// The tokens are split evenly among the warps, wherever documents begin and end. A warp takes its
// tokens one at a time, and its lanes share the topics. Other warps change the same counts all the
// while, so these are read afresh from memory and changed by atomic operations: those of terms and
// documents directly, and the totals, which every token would contend for, first in the block's
// shared memory.
//
// A `Warp` has these, and nothing else differs between the card and the CPU:
//
//     EachLane(f)             Waits for all lanes, calls f(lane) for each, and waits again.
//     Choose(weight, u)       A lane in proportion to weight(lane), or -1 if all are zero.
//     Read(p)                 The latest value, past any cache that other warps do not share.
//     Add(p, n), Take(p)      Atomic. They return the old value, and Take leaves zero.
#pragma once

#include <cstdint>

#include "lib/lda/gibbs/gpu/dense_draw.h"
#include "lib/lda/gibbs/gpu/sparse_draw.h"
#include "lib/lda/gibbs/gpu/sweep.h"

namespace latent::lda::gibbs {

// Every thread of a block calls this, and waits for the others, before any warp samples.
template <class Warp>
LATENT_ON_DEVICE void PrepareBlock(const SweepArguments& sweep, const SharedMemory& shared,
                                   uint32_t thread, uint32_t threads) {
  for (uint32_t k = thread; k < GpuStride(sweep.topics); k += threads) {
    shared.unsent[k] = 0;
    shared.totals[k] = static_cast<float>(Warp::Read(sweep.totals + k));
  }
}

template <class Warp>
LATENT_ON_DEVICE void ExchangeTotals(const Warp& warp, const SweepArguments& sweep,
                                     const SharedMemory& shared) {
  warp.EachLane([&](uint32_t lane) {
    for (uint32_t k = lane; k < sweep.topics; k += kWarpLanes) {
      const int64_t change = Warp::Take(shared.unsent + k);
      shared.totals[k] = static_cast<float>(Warp::Add(sweep.totals + k, change) + change);
    }
  });
}

constexpr ReadyToken MakeReady(const SweepArguments& sweep, GpuToken token) {
  return {sweep.random.At(token.place), token.term, sweep.assignments[token.place], token.place,
          sweep.documents[token.document]};
}

// Each lane makes one token ready, so that 32 share the waits for memory and the random numbers'
// arithmetic.
template <template <class> class Draw, class Warp>
LATENT_ON_DEVICE void SampleWarp(const Warp& warp, const SweepArguments& sweep,
                                 const SharedMemory& shared, uint32_t index_of_warp) {
  constexpr uint32_t kTokensPerExchange = 4 * kWarpLanes;
  Draw<Warp> draw(warp, sweep, shared);
  const GpuToken* const tokens = sweep.tokens + sweep.warp_starts[index_of_warp];
  const uint32_t size = sweep.warp_starts[index_of_warp + 1] - sweep.warp_starts[index_of_warp];
  for (uint32_t done = 0; done < size;) {
    const uint32_t batch = size - done < kWarpLanes ? size - done : kWarpLanes;
    warp.EachLane([&](uint32_t lane) {
      if (lane < batch) shared.lanes->tokens[lane] = MakeReady(sweep, tokens[done + lane]);
    });
    for (uint32_t i = 0; i < batch; ++i) {
      const ReadyToken token = shared.lanes->tokens[i];
      draw.Redraw(token);
    }
    done += batch;
    if (done % kTokensPerExchange != 0 && done < size) continue;
    ExchangeTotals(warp, sweep, shared);
    draw.ForgetCounts();
  }
}

}  // namespace latent::lda::gibbs
