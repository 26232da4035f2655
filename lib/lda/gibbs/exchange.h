// Keeps the counts of the terms alike on all ranks, each of which samples its own documents
// (Newman, Asuncion, Smyth and Welling, 2009).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/gibbs/sampler.h"
#include "lib/parallel/ranks.h"

namespace latent::lda::gibbs {

class CountExchange {
 public:
  // The sampler has been started.
  CountExchange(Sampler& sampler, uint32_t terms, uint32_t topics, parallel::Ranks& ranks);

  // Adds what has changed on the other ranks since the last call. At first, that is everything.
  void Run();

 private:
  struct Move {
    uint32_t term;
    Topic from;
    Topic to;
  };

  std::span<const Move> FindMoves();
  void SendMoves(std::span<const Move> moves);
  void SumTables(std::span<const Move> moves);
  void Queue(const Cell& change);
  void Flush();

  Sampler& sampler_;
  uint32_t topics_;
  size_t cells_;
  parallel::Ranks& ranks_;
  std::vector<Topic> known_;  // The topic of each token, as the other ranks know it.
  std::vector<Move> moves_;
  std::vector<Cell> queue_;
};

}  // namespace latent::lda::gibbs
