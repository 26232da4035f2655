// Viterbi decoding: workers take batches side by side, and one stage joins their results in order.
#include <fmt/format.h>

#include <array>
#include <deque>
#include <optional>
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

struct Job {
  SequenceBatch batch;
  bool wants_drafts = false;
  std::array<Draft, 2> drafts;  // Of the first and last pieces, the only ones that can be partial.
  std::vector<WholeSequence> wholes;  // The other pieces.
  std::vector<double> likelihoods;    // Of the whole pieces, if scores are wanted.
  std::vector<State> paths;           // Of the whole pieces, at the places of their symbols.

  Draft& DraftOf(const formats::Piece& piece) { return drafts[piece.begins ? 1 : 0]; }
};

// What all threads share.
struct Task {
  const ScoreTables& model;
  const ProbTables* tables;  // Null unless likelihoods are wanted.
  const Plan& plan;
  bool needs_scores;
  const std::string& temp_dir;
};

// The parallel stage: decodes whole sequences, and drafts the pieces of longer ones.
class Worker {
 public:
  explicit Worker(const Task& task)
      : model_(task.model),
        viterbi_(task.model, task.plan.max_block, task.temp_dir),
        wholes_(task.model, task.needs_scores) {
    if (task.tables != nullptr) likelihood_.emplace(*task.tables);
  }

  void Work(Job& job) {
    job.paths.resize(job.batch.values.size());
    job.wholes.clear();
    job.batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> symbols) {
      if (piece.is_whole()) {
        State* path = job.paths.data() + (symbols.data() - job.batch.values.data());
        job.wholes.push_back({symbols, {path, piece.size}});
      } else if (job.wants_drafts && !symbols.empty()) {
        job.DraftOf(piece).Make(model_, symbols.subspan(1), viterbi_);
      }
    });
    wholes_.Decode(job.wholes, viterbi_);

    job.likelihoods.resize(job.wholes.size());
    for (size_t i = 0; likelihood_ && i < job.wholes.size(); ++i) {
      likelihood_->Extend(job.wholes[i].symbols);
      job.likelihoods[i] = likelihood_->Finish();
    }
  }

 private:
  const ScoreTables& model_;
  OnlineViterbi viterbi_;
  WholeSequenceDecoder wholes_;
  std::optional<Likelihood> likelihood_;
};

// The ordered stage: joins the pieces of long sequences, and writes every answer.
class Stitcher {
 public:
  Stitcher(const Task& task, PathWriter& paths)
      : paths_(paths),
        sink_([&paths](std::span<const State> states) { paths.Hold(states); }),
        viterbi_(task.model, task.plan.max_block, task.temp_dir),
        has_helpers_(task.plan.threads > 1) {
    if (task.tables != nullptr) likelihood_.emplace(*task.tables);
  }

  // The reading stage may ask at any time. One thread has no need to guess.
  bool WantsDrafts() { return has_helpers_ && drafts_.ShouldTry(); }

  void Write(Job& job) {
    size_t whole = 0;
    job.batch.ForEachPiece([&](const formats::Piece& piece, std::span<const Symbol> symbols) {
      if (piece.is_whole()) {
        WriteWhole(job, piece, whole++);
      } else {
        WritePart(job, piece, symbols);
      }
    });
  }

 private:
  void WriteWhole(const Job& job, const formats::Piece& piece, size_t index) {
    const WholeSequence& whole = job.wholes[index];
    paths_.Begin(piece.name);
    if (whole.possible == piece.size) {
      paths_.Write(whole.path);
    } else {
      paths_.Reject({job.batch.input, piece.name, whole.possible}, whole.symbols[whole.possible]);
    }
    paths_.End(piece.size, {LogProbability(whole.score), job.likelihoods[index]});
  }

  void WritePart(Job& job, const formats::Piece& piece, std::span<const Symbol> symbols) {
    if (piece.begins) paths_.Begin(piece.name);
    if (!paths_.is_rejected()) {
      const size_t possible = Extend(job, piece, symbols);
      if (possible < symbols.size())
        paths_.Reject({job.batch.input, piece.name, length_ + possible}, symbols[possible]);
      if (likelihood_) likelihood_->Extend(symbols);
    }
    length_ += symbols.size();
    if (!piece.ends) return;

    WideScore score = 0;
    if (length_ > 0 && !paths_.is_rejected()) {
      viterbi_.Finish({}, sink_);
      score = BestScore(viterbi_.scores());
    }
    paths_.End(length_, {LogProbability(score), likelihood_ ? likelihood_->Finish() : 0});
    length_ = 0;
  }

  // Returns how many of the symbols some path can produce. Drafts leave out the first, which may
  // be the one that starts the sequence.
  size_t Extend(Job& job, const formats::Piece& piece, std::span<const Symbol> symbols) {
    if (symbols.empty()) return 0;
    const bool is_possible = length_ == 0 ? viterbi_.Start(symbols.front())
                                          : viterbi_.Extend(symbols.first(1), sink_) == 1;
    if (!is_possible) return 0;
    if (job.wants_drafts) {
      const bool is_spliced = job.DraftOf(piece).Splice(symbols.subspan(1), viterbi_, sink_);
      drafts_.Record(is_spliced);
      if (is_spliced) return symbols.size();
    }
    return 1 + viterbi_.Extend(symbols.subspan(1), sink_);
  }

  PathWriter& paths_;
  PathSink sink_;
  OnlineViterbi viterbi_;
  std::optional<Likelihood> likelihood_;
  bool has_helpers_;
  Backoff drafts_;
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
  for (int i = 0; i < pool.size(); ++i) workers.emplace_back(task);
  PathWriter paths(model, source, writer, options, context);
  Stitcher stitcher(task, paths);
  uint64_t symbols = 0;

  const auto read = [&](Job& job) {
    job.wants_drafts = stitcher.WantsDrafts();
    return source.Next(job.batch, plan.max_batch);
  };
  const auto work = [&](Job& job, int worker) { workers[worker].Work(job); };
  const auto write = [&](Job& job) {
    stitcher.Write(job);
    options.flush();
    symbols += job.batch.values.size();
    context.observer().Advance({"decoding", symbols, "symbols", job.batch.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});
  paths.Report();
}

}  // namespace latent::hmm
