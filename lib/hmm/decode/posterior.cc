// Posterior decoding: gathers whole sequences, and runs forward-backward over them.
#include <optional>
#include <span>
#include <stdexcept>

#include "formats/queue_reader.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/decode/label_picker.h"
#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/decode/plan.h"
#include "lib/hmm/forward_backward/forward_backward.h"
#include "lib/hmm/viterbi/online_viterbi.h"

namespace latent::hmm {
namespace {

// Sequences are gathered until they take this much, so that all threads have work.
constexpr size_t kGatheredBytes = 2 << 20;
// Enough to keep those in memory. Most of a longer sequence waits on disk.
constexpr size_t kStoreBytes = 4 * kGatheredBytes;

// Writes the best path with the smoothed probabilities, which wait until its states are settled.
class PathWithProbabilities {
 public:
  PathWithProbabilities(const Model& model, size_t per_frame, PathWriter& paths,
                        const std::string& temp_dir)
      : queue_(temp_dir),
        waiting_(queue_),
        viterbi_(model.score_tables(), kBlock, temp_dir),
        sink_([this, per_frame, &paths](std::span<const State> states) {
          const std::string_view bytes = waiting_.Take(states.size() * per_frame * sizeof(float));
          probabilities_.resize(states.size() * per_frame);
          bytes.copy(reinterpret_cast<char*>(probabilities_.data()), bytes.size());
          paths.WritePath(states, probabilities_);
        }) {}

  // Returns how many of the frames some path can produce.
  size_t Extend(Frames frames, bool begins, bool ends, std::span<const float> probabilities) {
    if (frames.empty()) return 0;
    queue_.Push(formats::AsBytes(probabilities));
    if (begins && !viterbi_.Start(frames)) return 0;
    const size_t first = begins ? 1 : 0;
    return first + (ends ? viterbi_.Finish(frames.subspan(first), sink_)
                         : viterbi_.Extend(frames.subspan(first), sink_));
  }

 private:
  static constexpr size_t kBlock = 1024;

  data::SpoolQueue queue_;
  formats::QueueReader waiting_;
  OnlineViterbi viterbi_;
  std::vector<float> probabilities_;
  PathSink sink_;
};

}  // namespace

void DecodePosteriors(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                      const DecodeOptions& options, data::Context& context) {
  using Goal = ForwardBackward::Goal;
  LabelPicker picker(model, options);
  const Goal goal = picker.needs_all_states() ? Goal::kProbabilities : Goal::kStates;
  parallel::ThreadPool& pool = context.pool(PlanPosteriors(model, goal, kStoreBytes, context));
  ForwardBackward forward_backward(model.prob_tables(), goal, pool, context.temp_dir);
  PathWriter paths(model, source, writer, options, context);
  std::optional<PathWithProbabilities> best_path;
  if (options.best_path)
    best_path.emplace(model, picker.confidences_per_frame(), paths, context.temp_dir);
  SequenceStore store(kStoreBytes, context.temp_dir);
  SequenceBatch batch;
  double likelihood = 0;  // Of the sequence that is being written.
  uint64_t read = 0;
  uint64_t answered = 0;

  const auto show_progress = [&] {
    std::optional<double> fraction;
    if (batch.fraction && read > 0) fraction = *batch.fraction * answered / read;
    context.observer().Advance({"decoding", answered, UnitOf(model.width()), fraction});
  };
  const auto begin = [&](size_t sequence, ExtendedFloat probability) {
    paths.Begin(store.Place(sequence).name);
    likelihood = probability.Log();
    if (probability != 0) return;
    const uint64_t index = forward_backward.FindObstacle(store, sequence);
    std::vector<Word> words;
    paths.Reject(store.Place(sequence, index), store.Read(store.Start(sequence) + index, 1, words));
  };
  const auto write = [&](const Block& block, size_t place, size_t length) {
    const Posteriors& found = block.posteriors;
    if (goal == Goal::kStates) {
      return paths.Write(std::span(found.states).subspan(place, length),
                         std::span(found.confidences).subspan(place, length));
    }
    const size_t states = model.parameters().states.size();
    picker.Pick(std::span(found.probabilities).subspan(place * states, length * states));
    if (!best_path) return paths.Write(picker.best, picker.confidences);
    const Frames frames = block.frames.subspan(place, length);
    if (best_path->Extend(frames, block.begins, block.ends, picker.confidences) < length)
      throw std::logic_error("a possible sequence has no best path");
  };
  const auto answer = [&](const Block& block) {
    for (size_t i = 0, place = 0; i < block.lengths.size(); place += block.lengths[i++]) {
      if (block.begins) begin(block.first_sequence + i, block.probabilities[i]);
      if (!paths.is_rejected()) write(block, place, block.lengths[i]);
      if (block.ends) paths.End(store.Length(block.first_sequence + i), {.likelihood = likelihood});
    }
    answered += block.frames.size();
    show_progress();
  };
  const auto answer_gathered = [&] {
    forward_backward.Run(store, answer, show_progress);
    store = SequenceStore(kStoreBytes, context.temp_dir);
    options.flush();
  };
  const auto read_batch = [&] {
    try {
      return source.Next(batch, BatchFrames(model.width()));
    } catch (const std::runtime_error&) {
      answer_gathered();  // The sequences before the bad one have their answers.
      throw;
    }
  };

  while (read_batch()) {
    read += batch.frames().size();
    batch.ForEachPiece([&](const formats::Piece& piece, Frames frames) {
      store.Add(batch.input, piece, frames);
      if (piece.ends && store.bytes() >= kGatheredBytes) answer_gathered();
    });
    show_progress();
    if (batch.pieces.back().ends && source.WouldWait()) answer_gathered();
  }
  answer_gathered();
  paths.Report();
}

}  // namespace latent::hmm
