// Posterior decoding: gathers whole sequences, and runs forward-backward over them.
#include <optional>
#include <span>
#include <stdexcept>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/decode/plan.h"
#include "lib/hmm/forward_backward/forward_backward.h"

namespace latent::hmm {
namespace {

// Sequences are gathered until they take this much, so that all threads have work.
constexpr size_t kGatheredBytes = 2 << 20;
// Enough to keep those in memory. Most of a longer sequence waits on disk.
constexpr size_t kStoreBytes = 4 * kGatheredBytes;

}  // namespace

void DecodePosteriors(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                      const DecodeOptions& options, data::Context& context) {
  parallel::ThreadPool& pool = context.pool(PlanPosteriors(model, kStoreBytes, context));
  ForwardBackward forward_backward(model.prob_tables(), ForwardBackward::Goal::kStates, pool,
                                   context.temp_dir);
  PathWriter paths(model, source, writer, options, context);
  SequenceStore store(kStoreBytes, context.temp_dir);
  SequenceBatch batch;
  double likelihood = 0;  // Of the sequence that is being written.
  uint64_t read = 0;
  uint64_t answered = 0;

  const auto show_progress = [&] {
    std::optional<double> fraction;
    if (batch.fraction && read > 0) fraction = *batch.fraction * answered / read;
    context.observer().Advance({"decoding", answered, "symbols", fraction});
  };
  const auto begin = [&](size_t sequence, ExtendedFloat probability) {
    paths.Begin(store.Place(sequence).name);
    likelihood = probability.Log();
    if (probability != 0) return;
    const auto obstacle = forward_backward.FindObstacle(store, sequence);
    paths.Reject(store.Place(sequence, obstacle.index), obstacle.symbol);
  };
  const auto answer = [&](const Block& block) {
    for (size_t i = 0, place = 0; i < block.lengths.size(); place += block.lengths[i++]) {
      if (block.begins) begin(block.first_sequence + i, block.probabilities[i]);
      if (!paths.is_rejected()) {
        paths.Write(std::span(block.posteriors.states).subspan(place, block.lengths[i]),
                    std::span(block.posteriors.confidences).subspan(place, block.lengths[i]));
      }
      if (block.ends) paths.End(store.Length(block.first_sequence + i), {.likelihood = likelihood});
    }
    answered += block.symbols.size();
    show_progress();
  };
  const auto answer_gathered = [&] {
    forward_backward.Run(store, answer, show_progress);
    store = SequenceStore(kStoreBytes, context.temp_dir);
    options.flush();
  };
  const auto read_batch = [&] {
    try {
      return source.Next(batch, formats::kDefaultChunkSize);
    } catch (const std::runtime_error&) {
      answer_gathered();  // The sequences before the bad one have their answers.
      throw;
    }
  };

  while (read_batch()) {
    read += batch.values.size();
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> symbols) {
      store.Add(batch.input, piece, symbols);
      if (piece.ends && store.bytes() >= kGatheredBytes) answer_gathered();
    });
    show_progress();
    if (batch.pieces.back().ends && source.WouldWait()) answer_gathered();
  }
  answer_gathered();
  paths.Report();
}

}  // namespace latent::hmm
