#include "lib/hmm/viterbi.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "lib/hmm/stitcher.h"
#include "lib/hmm/trellis.h"
#include "lib/parallel/pipeline.h"

namespace latent::hmm {
namespace {

struct Job {
  data::SequenceBatch batch;
  std::vector<State> paths;      // Of the whole sequences, at the same places as their symbols.
  std::vector<size_t> possible;  // For each piece that is whole, what Trellis::Decode returned.
  std::array<Draft, 2> drafts;   // Of the first and last pieces, the only ones that can be partial.

  Draft& DraftOf(size_t piece) { return drafts[piece == 0 ? 0 : 1]; }
};

// The two stages of the pipeline that follow reading.
class Decoder {
 public:
  Decoder(const Model& model, formats::SequenceWriter& writer, int threads)
      : writer_(writer), stitcher_(model, writer), guess_(model.states, 0), drafts_(threads > 1) {
    trellises_.reserve(threads);
    for (int i = 0; i < threads; ++i) trellises_.emplace_back(model);
  }

  uint64_t sequences() const { return sequences_; }
  uint64_t symbols() const { return symbols_; }

  void Work(Job& job, int worker) {
    job.paths.resize(job.batch.values.size());
    job.possible.resize(job.batch.pieces.size());
    for (size_t i = 0, first = 0; i < job.batch.pieces.size(); ++i) {
      const formats::Piece& piece = job.batch.pieces[i];
      const auto symbols = std::span(job.batch.values).subspan(first, piece.size);
      if (piece.is_whole()) {
        const auto path = std::span(job.paths).subspan(first, piece.size);
        job.possible[i] = trellises_[worker].Decode(symbols, path);
      } else if (drafts_ && !symbols.empty()) {
        job.DraftOf(i).Make(trellises_[worker], piece.begins ? Scores() : guess_, symbols);
      }
      first += piece.size;
    }
  }

  void Write(Job& job) {
    for (size_t i = 0, first = 0; i < job.batch.pieces.size(); ++i) {
      const formats::Piece& piece = job.batch.pieces[i];
      if (piece.is_whole()) {
        if (job.possible[i] < piece.size) throw Impossible(job, piece, job.possible[i]);
        writer_.Write(piece, std::span(job.paths).subspan(first, piece.size));
      } else {
        Stitch(job, i, std::span(job.batch.values).subspan(first, piece.size));
      }
      first += piece.size;
      symbols_ += piece.size;
      sequences_ += piece.ends ? 1 : 0;
    }
  }

 private:
  static data::DataError Impossible(const Job& job, const formats::Piece& piece, uint64_t index) {
    return data::SequenceError(job.batch.file, piece.name, index,
                               "impossible: no path through the model produces this symbol here");
  }

  void Stitch(Job& job, size_t i, std::span<const Symbol> symbols) {
    const formats::Piece& piece = job.batch.pieces[i];
    if (piece.begins) writer_.Begin(piece.name);
    if (const auto index = stitcher_.Extend(symbols, drafts_ ? &job.DraftOf(i) : nullptr)) {
      throw Impossible(job, piece, *index);
    }
    if (!piece.ends) return;
    stitcher_.Finish();
    writer_.End();
  }

  formats::SequenceWriter& writer_;
  std::vector<Trellis> trellises_;
  Stitcher stitcher_;
  Scores guess_;  // Every state is as good as any other.
  bool drafts_;   // One thread has no need to guess.
  uint64_t sequences_ = 0;
  uint64_t symbols_ = 0;
};

}  // namespace

void DecodeSequences(const formats::HmmParameters& parameters, data::SequenceReader& reader,
                     formats::SequenceWriter& writer, const DecodeOptions& options,
                     data::Observer& observer) {
  const Model model(parameters);
  const size_t block_length = std::min(options.chunk_size, LongestBlock(model));
  parallel::ThreadPool pool(options.threads);
  Decoder decoder(model, writer, pool.size());

  const auto write = [&](Job& job) {
    if (options.on_batch) options.on_batch(job.batch);
    try {
      decoder.Write(job);
    } catch (const data::DataError&) {
      options.flush();  // The sequences before an impossible one have their answers.
      throw;
    }
    options.flush();
    observer.Advance({"decoding", decoder.symbols(), "symbols", job.batch.fraction});
  };
  parallel::RunPipeline<Job>(
      pool, {.read = [&](Job& job) { return reader.Next(job.batch, block_length); },
             .work = [&](Job& job, int worker) { decoder.Work(job, worker); },
             .write = write});
  observer.Note(
      fmt::format("decoded {} symbols in {} sequences", decoder.symbols(), decoder.sequences()));
}

}  // namespace latent::hmm
