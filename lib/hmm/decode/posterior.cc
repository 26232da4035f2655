#include "lib/hmm/forward_backward/posterior.h"

#include <optional>
#include <span>
#include <stdexcept>

#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/files/memory_budget.h"
#include "lib/hmm/forward_backward/forward_backward.h"

namespace latent::hmm {
namespace {

// Sequences are gathered until they take this much, so that all threads have work.
constexpr size_t kGatheredBytes = 2 << 20;
// Enough to keep those in memory. Most of a longer sequence waits on disk.
constexpr size_t kStoreBytes = 4 * kGatheredBytes;

int ThreadsThatFit(const ProbTables& tables, MemoryBudget& budget, int most) {
  const auto bytes = [&](int threads) {
    return ForwardBackward::BytesNeeded(tables, threads) + kStoreBytes;
  };
  int threads = most;
  while (threads > 1 && !budget.Allows(bytes(threads))) --threads;
  budget.Claim(bytes(threads), bytes(most) - bytes(threads));
  return threads;
}

class PosteriorDecoder {
 public:
  PosteriorDecoder(const formats::HmmParameters& parameters, const SequenceReader& reader,
                   formats::SequenceWriter& writer, const DecodeOptions& options,
                   data::Observer& observer)
      : tables_(TablesWithinBudget(parameters, options)),
        unknown_(parameters.symbols.size() + 1),
        writer_(writer),
        options_(options),
        observer_(observer),
        paths_(reader, writer, options),
        budget_(options),
        pool_(ThreadsThatFit(tables_, budget_, options.threads)),
        forward_backward_(tables_, ForwardBackward::Goal::kStates, pool_, options.temp_dir),
        store_(kStoreBytes, options.temp_dir) {}

  void Decode(SequenceReader& reader) {
    SequenceBatch batch;
    while (Read(reader, batch)) {
      batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> symbols) {
        store_.Add(batch.file, piece, symbols);
        if (piece.ends && store_.bytes() >= kGatheredBytes) AnswerGathered();
      });
      read_ += batch.values.size();
      fraction_ = batch.fraction;
      ShowProgress();
      if (!batch.pieces.empty() && batch.pieces.back().ends && reader.WouldWait()) AnswerGathered();
    }
    AnswerGathered();
    paths_.Report(observer_);
    budget_.NotePeak(observer_);
  }

 private:
  bool Read(SequenceReader& reader, SequenceBatch& batch) {
    try {
      return reader.Next(batch, formats::kDefaultChunkSize);
    } catch (const std::runtime_error&) {
      AnswerGathered();  // The sequences before the bad one have their answers.
      throw;
    }
  }

  void AnswerGathered() {
    forward_backward_.Run(store_, [&](const Block& block) { Answer(block); });
    store_ = SequenceStore(kStoreBytes, options_.temp_dir);
    options_.flush();
  }

  void Answer(const Block& block) {
    for (size_t i = 0, place = 0; i < block.lengths.size(); place += block.lengths[i++]) {
      const size_t sequence = block.first_sequence + i;
      if (block.begins) Begin(sequence, block.probabilities[i]);
      if (!paths_.is_rejected()) {
        writer_.AppendWithConfidences(
            std::span(block.posteriors.states).subspan(place, block.lengths[i]),
            std::span(block.posteriors.confidences).subspan(place, block.lengths[i]));
      }
      if (block.ends) paths_.End(store_.Length(sequence), {.likelihood = likelihood_});
    }
    answered_ += block.symbols.size();
    ShowProgress();
  }

  void Begin(size_t sequence, ExtendedFloat probability) {
    paths_.Begin(store_.Name(sequence));
    likelihood_ = probability.Log();
    if (probability != 0) return;
    const auto obstacle = forward_backward_.FindObstacle(store_, sequence);
    paths_.Reject(store_.File(sequence), obstacle.index, obstacle.symbol == unknown_);
  }

  void ShowProgress() {
    std::optional<double> fraction;
    if (fraction_ && read_ > 0) fraction = *fraction_ * answered_ / read_;
    observer_.Advance({"decoding", answered_, "symbols", fraction});
  }

  const ProbTables tables_;
  const Symbol unknown_;
  formats::SequenceWriter& writer_;
  const DecodeOptions& options_;
  data::Observer& observer_;
  PathWriter paths_;
  MemoryBudget budget_;
  parallel::ThreadPool pool_;
  ForwardBackward forward_backward_;
  SequenceStore store_;
  double likelihood_ = 0;  // Of the sequence that is being written.
  uint64_t read_ = 0;
  uint64_t answered_ = 0;
  std::optional<double> fraction_;  // Of the inputs, read so far.
};

}  // namespace

void DecodePosteriors(const formats::HmmParameters& parameters, SequenceReader& reader,
                      formats::SequenceWriter& writer, const DecodeOptions& options,
                      data::Observer& observer) {
  PosteriorDecoder(parameters, reader, writer, options, observer).Decode(reader);
}

}  // namespace latent::hmm
