// The GPU's draw for few topics. Every document has a row of counts, and each lane weighs four
// topics, so that a draw waits for memory only once.
#pragma once

#include <cstdint>

#include "lib/lda/gibbs/gpu/sweep.h"

namespace latent::lda::gibbs {

// What a lane can load at once.
template <class T>
struct alignas(16) Four {
  T at[4];
};

inline constexpr uint32_t kMaxDenseGpuTopics = 4 * kWarpLanes;

template <class Warp>
class DenseDraw {
 public:
  LATENT_ON_DEVICE DenseDraw(const Warp& warp, const SweepArguments& sweep,
                             const SharedMemory& shared)
      : warp_(warp), sweep_(sweep), shared_(shared) {}

  LATENT_ON_DEVICE void ForgetCounts() const {}

  LATENT_ON_DEVICE void Redraw(const ReadyToken& token) const {
    const int chosen = warp_.Choose([&](uint32_t lane) { return Nominate(token, lane); },
                                    UniformFrom(token.random_bits));
    warp_.EachLane([&](uint32_t lane) {
      if (static_cast<int>(lane) != chosen) return;
      Assign<Warp>(sweep_, shared_, token, shared_.lanes->nominees[lane]);
    });
  }

 private:
  template <class T>
  static LATENT_ON_DEVICE const Four<T>* InFours(const T* row) {
    return reinterpret_cast<const Four<T>*>(row);
  }

  // Draws the topic that wins if this lane is chosen, and returns the weight of all four.
  LATENT_ON_DEVICE float Nominate(const ReadyToken& token, uint32_t lane) const {
    const uint32_t first = 4 * lane;
    if (first >= sweep_.topics) return 0;
    const auto in_term = Warp::Read(InFours(sweep_.TermRow(token.term)) + lane);
    const auto in_document = Warp::Read(InFours(sweep_.DocumentRow(token.document)) + lane);
    const auto unsent = Warp::Read(InFours(shared_.unsent) + lane);
    const auto totals = Warp::Read(InFours(shared_.totals) + lane);
    const auto alpha = InFours(sweep_.alpha)[lane];
    Four<float> through{};
    float sum = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      const int32_t own = first + i == token.old_topic ? 1 : 0;
      const float total = totals.at[i] + static_cast<float>(unsent.at[i] - own);
      sum += (AtLeastZero(static_cast<float>(in_document.at[i] - own)) + alpha.at[i]) *
             TermProbability(sweep_, in_term.at[i] - own, total);
      through.at[i] = sum;
    }
    // The point is below the sum, so the padding, which adds nothing, is never reached.
    const float point = UniformFrom(token.random_bits >> 32) * sum;
    uint32_t nominee = first;
    for (uint32_t i = 0; i < 3; ++i) nominee += through.at[i] <= point ? 1 : 0;
    shared_.lanes->nominees[lane] = nominee;
    return sum;
  }

  const Warp& warp_;
  const SweepArguments& sweep_;
  SharedMemory shared_;
};

}  // namespace latent::lda::gibbs
