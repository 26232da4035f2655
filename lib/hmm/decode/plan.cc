#include "lib/hmm/decode/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/forward_backward/forward_backward.h"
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

// Make the budget once the model is loaded. If the job owns its process, the limit is on the
// resident size, and so the budget measures what is resident by then.
class MemoryBudget {
 public:
  explicit MemoryBudget(data::Context& context)
      : context_(context), limit_(context.memory.max_bytes.value_or(UINT64_MAX)) {
    constexpr size_t kStreamBytes = 16 << 20;     // The fixed buffers of readers and writers.
    constexpr size_t kUnpackingBytes = 14 << 20;  // For each thread that may decompress input.
    if (!context.owns_process || !context.memory.max_bytes) return;
    set_aside_ = parallel::ResidentBytes() + kStreamBytes;
    peak_ = parallel::PeakResidentBytes();
    for_readers_ = std::min<uint64_t>(context.threads * kUnpackingBytes, limit_ / 6);
    if (for_readers_ <= kUnpackingBytes) for_readers_ = 0;
  }

  // Whether the decoder can take so many bytes and leave readers plenty.
  bool Allows(size_t bytes) const { return LimitNeeded(bytes + for_readers_) <= limit_; }

  // `forgone` is what more threads would have taken, had there been room.
  void Claim(size_t bytes, size_t forgone = 0) {
    constexpr size_t kUsualReservation = 3 << 20;  // The part of kStreamBytes for a chunk file.
    if (LimitNeeded(bytes) > limit_)
      throw context_.memory.Refusal("this model", LimitNeeded(bytes));
    context_.memory.taken = set_aside_ - std::min(set_aside_, kUsualReservation) + bytes;
    context_.memory.forgone = forgone;
  }

 private:
  size_t LimitNeeded(size_t bytes) const { return std::max(peak_, set_aside_ + bytes); }

  data::Context& context_;
  uint64_t limit_;
  size_t peak_ = 0;  // Loading the model may have taken more than it left behind.
  size_t set_aside_ = 0;
  size_t for_readers_ = 0;
};

const ProbTables& TablesWithinBudget(const Model& model, data::Context& context) {
  MemoryBudget(context).Claim(ProbTables::BytesNeeded(model.parameters()));
  return model.prob_tables();
}

Plan WithBlocks(int threads, size_t max_block, const Model& model, const DecodeOptions& options) {
  const size_t batch =
      std::min({options.chunk_size, BatchFrames(model.width()), kBlocksPerBatch * max_block});
  return {threads, batch, std::min(max_block, batch)};
}

// An upper bound: no input fills all of these buffers.
size_t BytesNeeded(const Plan& plan, const Model& model) {
  const size_t states = model.parameters().states.size();
  const size_t emitted = model.parameters().density
                             ? (plan.max_block + Tile::kLanes) * (RowLength(states) + 1) * 10 +
                                   Tile::BytesNeeded(states, model.width() / kWordsPerValue)
                             : 0;
  constexpr size_t kPieces = formats::SequenceBlock::kMaxPieces;
  constexpr size_t kBytesPerPiece = 192;
  constexpr size_t kThreadBytes = 256 << 10;  // Its stack, and the slack of its heap.
  const size_t values = plan.max_batch * model.width() * sizeof(Word);
  const size_t scores = states * sizeof(WideScore);
  const size_t spelt = plan.max_batch * formats::SequenceWriter::kMaxHelpedBytes;

  // Text, symbols, paths and two drafts, and with helpers the output.
  const size_t job =
      9 * values / 2 + kPieces * kBytesPerPiece + 2 * scores + (plan.threads > 1 ? spelt : 0);
  const size_t online = Trellis::BytesNeeded(states, plan.max_block) + emitted +
                        3 * SpooledStack::kBytesInMemory + 4 * values + 16 * scores;
  const size_t joined =
      (plan.max_batch + kPieces) * (2 * sizeof(Symbol) + LaneTable::kMaxBytesPerSymbol);
  const size_t worker = online + (states < kMaxLaneStates ? joined : 0) + kThreadBytes;
  const size_t writer = online + PathWriter::kBytesInMemory;
  return writer + plan.threads * worker + (plan.threads == 1 ? 1 : 2 * plan.threads) * job;
}

}  // namespace

Plan PlanPaths(const Model& model, const DecodeOptions& options, data::Context& context) {
  const size_t likelihood_bytes = options.scores && options.likelihoods
                                      ? Propagator::BytesNeeded(TablesWithinBudget(model, context))
                                      : 0;
  const size_t states = model.parameters().states.size();
  const size_t model_bytes = ScoreTables::BytesNeeded(model.parameters());
  // A density has a second table, and no kernel that needs long blocks.
  const size_t table_bytes = kTableBytes / (model.parameters().density ? 16 : 1);
  const size_t fastest =
      std::clamp(table_bytes / (RowLength(states) * sizeof(double)), kShortBlock, kMaxBatch);
  Plan plan = WithBlocks(context.threads, fastest, model, options);
  MemoryBudget budget(context);

  const auto bytes = [&] {
    return model_bytes + BytesNeeded(plan, model) + (plan.threads + 1) * likelihood_bytes;
  };
  const size_t wanted = bytes();
  while (!budget.Allows(bytes()) && plan.threads > 1) --plan.threads;
  while (!budget.Allows(bytes()) && plan.max_block > kMinBlock) {
    plan = WithBlocks(1, std::max(plan.max_block / 2, kMinBlock), model, options);
  }
  budget.Claim(bytes(), wanted - bytes());
  if (plan.threads < context.threads) {
    context.observer().Note(fmt::format("the memory limit leaves room for {} of {} threads",
                                        plan.threads, context.threads));
  }
  return plan;
}

int PlanPosteriors(const Model& model, ForwardBackward::Goal goal, size_t store_bytes,
                   data::Context& context) {
  const ProbTables& tables = TablesWithinBudget(model, context);
  const auto bytes = [&](int threads) {
    return ForwardBackward::BytesNeeded(tables, goal, threads) + store_bytes;
  };
  MemoryBudget budget(context);
  int threads = context.threads;
  while (threads > 1 && !budget.Allows(bytes(threads))) --threads;
  budget.Claim(bytes(threads), bytes(context.threads) - bytes(threads));
  return threads;
}

size_t PlanFiltered(const Model& model, data::Context& context) {
  constexpr size_t kCells = 1 << 16;
  const ProbTables& tables = TablesWithinBudget(model, context);
  const size_t frames = std::min(BatchFrames(model.width()), 1 + kCells / tables.states);
  MemoryBudget(context).Claim(
      Propagator::BytesNeeded(tables) +
      frames * (model.width() * sizeof(Word) + 3 * tables.states * sizeof(double)));
  return frames;
}

}  // namespace latent::hmm
