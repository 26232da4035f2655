#include "lib/hmm/decode/plan.h"

#include <algorithm>

#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/viterbi/spooled_stack.h"
#include "lib/hmm/viterbi/trellis.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

constexpr size_t kTableBytes = 2 << 20;  // For a table to stay in the processor's cache.
constexpr size_t kShortBlock = 1024;     // Paths need room to meet, however many states there are.
constexpr size_t kMinBlock = 16;
constexpr size_t kBlocksPerBatch = 32;
constexpr size_t kMaxBatch = 64 << 10;

Plan WithBlocks(int threads, size_t max_block, const DecodeOptions& options) {
  const size_t batch = std::min({options.chunk_size, kMaxBatch, kBlocksPerBatch * max_block});
  return {threads, batch, std::min(max_block, batch)};
}

// An upper bound: no input fills all of these buffers.
size_t BytesNeeded(const Plan& plan, size_t states) {
  constexpr size_t kPieces = formats::SequenceBlock::kMaxPieces;
  constexpr size_t kBytesPerPiece = 192;
  constexpr size_t kThreadBytes = 256 << 10;  // Its stack, and the slack of its heap.
  const size_t values = plan.max_batch * sizeof(Symbol);
  const size_t scores = states * sizeof(WideScore);

  // Symbols, paths, and two drafts.
  const size_t job = 4 * values + kPieces * kBytesPerPiece + 2 * scores;
  const size_t online = Trellis::BytesNeeded(states, plan.max_block) +
                        3 * SpooledStack::kBytesInMemory + 4 * values + 16 * scores;
  const size_t joined =
      (plan.max_batch + kPieces) * (2 * sizeof(Symbol) + LaneTable::kMaxBytesPerSymbol);
  const size_t worker = online + (states < kMaxLaneStates ? joined : 0) + kThreadBytes;
  const size_t writer = online + PathWriter::kBytesInMemory;
  return writer + plan.threads * worker + (plan.threads == 1 ? 1 : 2 * plan.threads) * job;
}

}  // namespace

size_t FastestBlock(size_t states) {
  return std::clamp(kTableBytes / (RowLength(states) * sizeof(double)), kShortBlock, kMaxBatch);
}

Plan MakePlan(const formats::HmmParameters& parameters, size_t likelihood_bytes,
              const DecodeOptions& options, MemoryBudget& budget) {
  const size_t states = parameters.states.size();
  const size_t model_bytes = ScoreTables::BytesNeeded(parameters);
  Plan plan = WithBlocks(options.threads, FastestBlock(states), options);

  const auto bytes = [&] {
    return model_bytes + BytesNeeded(plan, states) + (plan.threads + 1) * likelihood_bytes;
  };
  const size_t wanted = bytes();
  while (!budget.Allows(bytes()) && plan.threads > 1) --plan.threads;
  while (!budget.Allows(bytes()) && plan.max_block > kMinBlock) {
    plan = WithBlocks(1, std::max(plan.max_block / 2, kMinBlock), options);
  }
  budget.Claim(bytes(), wanted - bytes());
  parallel::RequireMemory(static_cast<double>(model_bytes), "the model");
  return plan;
}

}  // namespace latent::hmm
