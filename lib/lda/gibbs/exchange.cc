#include "lib/lda/gibbs/exchange.h"

#include <limits>

#include "formats/bytes.h"
#include "lib/parallel/resources.h"

namespace latent::lda::gibbs {
namespace {

constexpr Topic kNowhere = std::numeric_limits<Topic>::max();

}  // namespace

CountExchange::CountExchange(Sampler& sampler, uint32_t terms, uint32_t topics,
                             parallel::Ranks& ranks)
    : sampler_(sampler), topics_(topics), cells_(size_t{terms} * topics), ranks_(ranks) {
  if (ranks.size() == 1) return;
  const size_t tokens = sampler.tokens().size();
  parallel::RequireMemory(1.0 * tokens * (sizeof(Topic) + sizeof(Move)) + 8.0 * cells_,
                          "exchanging counts with the other ranks");
  known_.assign(tokens, kNowhere);
  moves_.resize(tokens + 1);
}

// A table costs the same however many tokens have moved, but has to be summed and then searched.
void CountExchange::Run() {
  if (ranks_.size() == 1) return;
  const std::span<const Move> moves = FindMoves();
  const double others_moves =
      ranks_.SumOf(static_cast<double>(moves.size())) * (ranks_.size() - 1) / ranks_.size();
  if (others_moves < static_cast<double>(cells_)) {
    SendMoves(moves);
  } else {
    SumTables(moves);
  }
  Flush();
}

std::span<const CountExchange::Move> CountExchange::FindMoves() {
  const std::span<const Token> tokens = sampler_.tokens();
  const std::span<const Topic> topics = sampler_.Topics();
  size_t size = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Move move{tokens[i].term, known_[i], topics[i]};
    moves_[size] = move;
    size += move.from != move.to ? 1 : 0;
    known_[i] = move.to;
  }
  return {moves_.data(), size};
}

void CountExchange::SendMoves(std::span<const Move> moves) {
  const auto of_each = ranks_.Gather(formats::AsBytes(moves), parallel::Ranks::Audience::kAll);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    if (rank == ranks_.rank()) continue;
    for (const Move& move : formats::AsArray<Move>(of_each[rank])) {
      if (move.from != kNowhere) Queue({move.term, move.from, -1});
      Queue({move.term, move.to, 1});
    }
  }
}

void CountExchange::SumTables(std::span<const Move> moves) {
  std::vector<int32_t> table(cells_);
  const auto add_moves = [&](int32_t sign) {
    for (const Move& move : moves) {
      int32_t* row = &table[size_t{move.term} * topics_];
      if (move.from != kNowhere) row[move.from] -= sign;
      row[move.to] += sign;
    }
  };
  add_moves(1);
  ranks_.Sum(table);
  add_moves(-1);
  // Losses go first, so that a term never has more than its total.
  VisitDenseRows<int32_t>(table, topics_, topics_, [&](std::span<const Cell> cells) {
    for (const bool losses : {true, false}) {
      for (const Cell& cell : cells) {
        if ((cell.count < 0) == losses) Queue(cell);
      }
    }
  });
}

void CountExchange::Queue(const Cell& change) {
  constexpr size_t kMaxQueued = 1 << 14;
  queue_.push_back(change);
  if (queue_.size() == kMaxQueued) Flush();
}

void CountExchange::Flush() {
  sampler_.AddToTerms(queue_);
  queue_.clear();
}

}  // namespace latent::lda::gibbs
