// Viterbi decoding: workers take batches side by side, and one stage joins their results in order.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/decode/plan.h"
#include "lib/hmm/forward_backward/likelihood.h"
#include "lib/hmm/viterbi/draft.h"
#include "lib/hmm/viterbi/whole_sequences.h"
#include "lib/parallel/pipeline.h"

namespace latent::hmm {
namespace {

struct Part {
  Draft draft;
  std::string core_text;  // Its Core as the writer would spell it, or empty.
};

struct Job {
  SequenceBatch batch;
  bool wants_drafts = false;
  std::array<Part, 2> parts;  // Of the first and last pieces, the only ones that can be partial.
  std::vector<WholeSequence> wholes;  // The other pieces.
  std::vector<double> likelihoods;    // Of the whole pieces, if scores are wanted.
  std::vector<State> paths;           // Of the whole pieces, at the places of their frames.
  std::string wholes_text;            // All that the writer would make of them, or empty.

  Part& PartOf(const formats::Piece& piece) { return parts[piece.begins ? 1 : 0]; }
  formats::SequenceScores ScoresOf(size_t whole) const {
    return {LogProbability(wholes[whole].score), likelihoods[whole]};
  }
};

// What all threads share.
struct Task {
  const ScoreTables& model;
  const ProbTables* tables;  // Null unless likelihoods are wanted.
  const Plan& plan;
  bool needs_scores;
  const std::string& temp_dir;
};

// The parallel stage: parses, decodes whole sequences, drafts the pieces of longer ones, and spells
// the states if it has a writer to help.
class Worker {
 public:
  Worker(const Task& task, const formats::SequenceWriter* writer)
      : model_(task.model),
        needs_scores_(task.needs_scores),
        viterbi_(task.model, task.plan.max_block, task.temp_dir),
        wholes_(task.model, task.needs_scores) {
    if (task.tables != nullptr) likelihood_.emplace(*task.tables);
    if (writer != nullptr)
      helper_ = writer->MakeHelper([this](std::string_view bytes) { *text_ += bytes; });
  }

  void Work(Job& job) {
    if (job.batch.parse) job.batch.parse(job.batch);
    job.paths.resize(job.batch.frames().size());
    State* next_path = job.paths.data();
    job.wholes.clear();
    job.batch.ForEachPiece([&](const formats::Piece& piece, Frames frames) {
      State* const path = std::exchange(next_path, next_path + piece.size);
      if (piece.is_whole()) {
        job.wholes.push_back({frames, {path, piece.size}});
      } else if (job.wants_drafts && !frames.empty()) {
        Part& part = job.PartOf(piece);
        part.draft.Make(model_, frames.subspan(1), viterbi_);
        (text_ = &part.core_text)->clear();
        if (helper_) helper_->Append(part.draft.Core(), {});
      }
    });
    wholes_.Decode(job.wholes, viterbi_);

    job.likelihoods.resize(job.wholes.size());
    for (size_t i = 0; likelihood_ && i < job.wholes.size(); ++i) {
      likelihood_->Extend(job.wholes[i].frames);
      job.likelihoods[i] = likelihood_->Finish();
    }
    SpellWholes(job);
  }

 private:
  void SpellWholes(Job& job) {
    (text_ = &job.wholes_text)->clear();
    const auto is_possible = [](const WholeSequence& whole) {
      return whole.possible == whole.frames.size();
    };
    if (!helper_ || !std::ranges::all_of(job.wholes, is_possible)) return;
    for (size_t whole = 0; const formats::Piece& piece : job.batch.pieces) {
      if (!piece.is_whole()) continue;
      helper_->Begin(piece.name);
      helper_->Append(job.wholes[whole].path, {});
      helper_->End(needs_scores_ ? std::optional(job.ScoresOf(whole)) : std::nullopt);
      ++whole;
    }
  }

  const ScoreTables& model_;
  bool needs_scores_;
  OnlineViterbi viterbi_;
  WholeSequenceDecoder wholes_;
  std::optional<Likelihood> likelihood_;
  std::unique_ptr<formats::SequenceWriter> helper_;
  std::string* text_ = nullptr;  // Where it writes.
};

// The ordered stage: joins the pieces of long sequences, and writes every answer.
class Stitcher {
 public:
  Stitcher(const Task& task, PathWriter& paths)
      : paths_(paths),
        sink_([this](std::span<const State> states) { Settle(states); }),
        viterbi_(task.model, task.plan.max_block, task.temp_dir),
        has_helpers_(task.plan.threads > 1) {
    if (task.tables != nullptr) likelihood_.emplace(*task.tables);
  }

  // The reading stage may ask at any time. One thread has no need to guess.
  bool WantsDrafts() { return has_helpers_ && drafts_.ShouldTry(); }

  void Write(Job& job) {
    const std::vector<formats::Piece>& pieces = job.batch.pieces;
    Frames frames = job.batch.frames();
    if (!pieces.front().is_whole()) {
      WritePart(job, pieces.front(), frames.first(pieces.front().size));
      frames = frames.subspan(pieces.front().size);
    }
    const size_t first_whole = pieces.front().is_whole() ? 0 : 1;
    const bool ends_in_part = first_whole + job.wholes.size() < pieces.size();
    const size_t in_last_part = ends_in_part ? pieces.back().size : 0;
    if (job.wholes_text.empty()) {
      for (size_t i = 0; i < job.wholes.size(); ++i) WriteWhole(job, pieces[first_whole + i], i);
    } else {
      paths_.Adopt(job.wholes_text, job.wholes.size(), frames.size() - in_last_part);
    }
    if (ends_in_part) WritePart(job, pieces.back(), frames.last(in_last_part));
    if (job.batch.fault)
      paths_.Fail({job.batch.input, job.batch.pieces.back().name, length_}, *job.batch.fault);
  }

 private:
  void Settle(std::span<const State> states) {
    const auto core = splicing_ != nullptr && !splicing_->core_text.empty()
                          ? splicing_->draft.Core()
                          : std::span<const State>();
    const bool ends_in_core =
        !core.empty() && states.size() > core.size() && &states.back() == &core.back();
    paths_.Hold(states.first(states.size() - (ends_in_core ? core.size() : 0)));
    if (ends_in_core) paths_.Adopt(splicing_->core_text);
  }

  void WriteWhole(const Job& job, const formats::Piece& piece, size_t index) {
    const WholeSequence& whole = job.wholes[index];
    paths_.Begin(piece.name);
    if (whole.possible == piece.size) {
      paths_.WritePath(whole.path);
    } else {
      paths_.Reject({job.batch.input, piece.name, whole.possible},
                    whole.frames.subspan(whole.possible));
    }
    paths_.End(piece.size, job.ScoresOf(index));
  }

  void WritePart(Job& job, const formats::Piece& piece, Frames frames) {
    if (piece.begins) paths_.Begin(piece.name);
    if (!paths_.is_rejected()) {
      const size_t possible = Extend(job, piece, frames);
      if (possible < frames.size())
        paths_.Reject({job.batch.input, piece.name, length_ + possible}, frames.subspan(possible));
      if (likelihood_) likelihood_->Extend(frames);
    }
    length_ += frames.size();
    if (!piece.ends) return;

    WideScore score = 0;
    if (length_ > 0 && !paths_.is_rejected()) {
      viterbi_.Finish({}, sink_);
      score = BestScore(viterbi_.scores());
    }
    paths_.End(length_, {LogProbability(score), likelihood_ ? likelihood_->Finish() : 0});
    length_ = 0;
  }

  // Returns how many of the frames some path can produce. Drafts leave out the first, which may
  // be the one that starts the sequence.
  size_t Extend(Job& job, const formats::Piece& piece, Frames frames) {
    if (frames.empty()) return 0;
    const bool is_possible =
        length_ == 0 ? viterbi_.Start(frames) : viterbi_.Extend(frames.first(1), sink_) == 1;
    if (!is_possible) return 0;
    if (job.wants_drafts) {
      splicing_ = &job.PartOf(piece);
      const bool is_spliced = splicing_->draft.Splice(frames.subspan(1), viterbi_, sink_);
      splicing_ = nullptr;
      drafts_.Record(is_spliced);
      if (is_spliced) return frames.size();
    }
    return 1 + viterbi_.Extend(frames.subspan(1), sink_);
  }

  PathWriter& paths_;
  PathSink sink_;
  OnlineViterbi viterbi_;
  std::optional<Likelihood> likelihood_;
  bool has_helpers_;
  Backoff drafts_;
  Part* splicing_ = nullptr;
  uint64_t length_ = 0;  // Of the long sequence so far.
};

}  // namespace

void DecodePaths(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                 const DecodeOptions& options, data::Context& context) {
  const Plan plan = PlanPaths(model, options, context);
  const Task task{model.score_tables(),
                  options.scores && options.likelihoods ? &model.prob_tables() : nullptr, plan,
                  options.scores, context.temp_dir};
  parallel::ThreadPool& pool = context.pool(plan.threads);
  std::deque<Worker> workers;
  // Held states cannot be spelt yet, and labels are found in order.
  const bool needs_help = pool.size() > 1 && !source.skips() &&
                          (!options.uses_labels || model.label_of_state().empty());
  for (int i = 0; i < pool.size(); ++i) workers.emplace_back(task, needs_help ? &writer : nullptr);
  PathWriter paths(model, source, writer, options, context);
  Stitcher stitcher(task, paths);
  uint64_t frames = 0;

  const auto read = [&](Job& job) {
    job.wants_drafts = stitcher.WantsDrafts();
    return source.NextUnparsed(job.batch, plan.max_batch);
  };
  const auto work = [&](Job& job, int worker) { workers[worker].Work(job); };
  const auto write = [&](Job& job) {
    stitcher.Write(job);
    options.flush();
    frames += job.batch.frames().size();
    context.observer().Advance({"decoding", frames, UnitOf(model.width()), job.batch.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});
  paths.Report();
}

}  // namespace latent::hmm
