#include "lib/hmm/forward_backward/forward_backward.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "formats/bytes.h"
#include "lib/parallel/pipeline.h"

namespace latent::hmm {
namespace {

using Slice = SequenceStore::Slice;

constexpr size_t kEdgeBytesInMemory = 1 << 20;

size_t BlockLength(const ProbTables& tables) {
  return std::max<size_t>(Smoother::Capacity(tables), 1024);
}

// The constant that `guess` must be multiplied by to give `truth`, if there is one.
std::optional<ExtendedFloat> Proportion(const Weights& guess, const Weights& truth) {
  constexpr double kTolerance = 1e-11;
  const ExtendedFloat total = Sum(guess);
  const ExtendedFloat ratio = total == 0 ? 0 : Sum(truth) / total;
  const auto agree = [&](ExtendedFloat guessed, ExtendedFloat known) {
    if (known == 0) return guessed == 0;
    return std::abs(static_cast<double>(guessed * ratio / known) - 1) <= kTolerance;
  };
  return std::ranges::equal(guess, truth, agree) ? std::optional(ratio) : std::nullopt;
}

}  // namespace

ForwardBackward::ForwardBackward(const ProbTables& tables, Goal goal, parallel::ThreadPool& pool,
                                 std::string temp_dir)
    : tables_(tables),
      goal_(goal),
      pool_(pool),
      temp_dir_(std::move(temp_dir)),
      block_length_(BlockLength(tables)),
      ones_(tables.states, 1),
      jobs_(parallel::PipelineDepth(pool)) {
  smoothers_.reserve(pool.size() + 1);
  for (int i = 0; i <= pool.size(); ++i) smoothers_.emplace_back(tables);
}

size_t ForwardBackward::BytesNeeded(const ProbTables& tables, Goal goal, int threads) {
  const size_t frame =
      (tables.density ? tables.density->columns * sizeof(double) : sizeof(Symbol)) +
      (goal == Goal::kStates ? sizeof(State) + sizeof(float) : tables.states * sizeof(double));
  const size_t job = BlockLength(tables) * frame +
                     (4 * tables.states + 2 * Slice::kMaxSequences) * sizeof(ExtendedFloat);
  const size_t smoothers = threads == 1 ? 1 : threads + 1;
  return smoothers * Smoother::BytesNeeded(tables) + 2 * job * threads +
         Propagator::BytesNeeded(tables) + kEdgeBytesInMemory;
}

void ForwardBackward::Run(const SequenceStore& store, const Consumer& consume,
                          const Heartbeat& heartbeat) {
  io::Spool edges(kEdgeBytesInMemory, temp_dir_);
  KeepEdges(store, edges, heartbeat);

  uint64_t edge = edges.size();
  Slice slice;
  const auto cut = [&](Job& job) {
    if (!store.CutNext(block_length_, slice)) return false;
    static_cast<Slice&>(job) = slice;
    job.after = ones_;
    if (job.ends) return true;
    edge -= tables_.states * sizeof(ExtendedFloat);
    edges.ReadArrayAt(edge, std::span(job.after));
    return true;
  };
  const auto smooth = [&](Job& job, Smoother& smoother) { Smooth(job, smoother); };
  RunPass(store, {Direction::kForward, cut, smooth, consume});
}

bool ForwardBackward::TryOnePass(const SequenceStore& store, const Consumer& consume) {
  Slice slice;
  std::atomic<bool> holds = true;
  Weights guess;  // At the end of the block that was finished last.
  const auto cut = [&](Job& job) {
    if (!holds || !store.CutNext(block_length_, slice)) return false;
    static_cast<Slice&>(job) = slice;
    return true;
  };
  const auto smooth = [&](Job& job, Smoother& smoother) {
    job.after = job.ends ? ones_ : Guess(store, Direction::kBackward, job, smoother.propagator());
    Smooth(job, smoother);
  };
  const auto finish = [&](Job& job) {
    if (job.probabilities[0] == 0 || !(job.begins || Proportion(guess, job.before))) holds = false;
    if (holds) consume(job);
    guess = job.after;
  };
  RunPass(store, {Direction::kForward, cut, smooth, finish});
  return holds;
}

// Appends the backward weights at the start of each block that does not begin a sequence.
void ForwardBackward::KeepEdges(const SequenceStore& store, io::Spool& edges,
                                const Heartbeat& heartbeat) {
  size_t sequence = store.size();
  uint64_t blocks_left = 0;
  const auto cut = [&](Job& job) {
    while (blocks_left == 0) {
      if (sequence == 0) return false;
      blocks_left = (std::max<uint64_t>(store.Length(--sequence), 1) - 1) / block_length_;
    }
    store.Cut(sequence, store.Start(sequence) + blocks_left-- * block_length_, block_length_, job);
    return true;
  };
  const auto propagate = [](Job& job, Smoother& smoother) {
    job.exit = job.entry;
    smoother.propagator().Propagate(Direction::kBackward, job.frames, job.exit);
  };
  const auto keep = [&](Job& job) {
    edges.Append(formats::AsBytes(std::span(job.exit)));
    if (heartbeat) heartbeat();
  };
  RunPass(store, {Direction::kBackward, cut, propagate, keep});
}

void ForwardBackward::RunPass(const SequenceStore& store, const Pass& pass) {
  const bool is_forward = pass.direction == Direction::kForward;
  const auto is_first = [&](const Job& job) { return is_forward ? job.begins : job.ends; };
  Weights truth;  // The exit of the job that was finished last.

  const auto attempt = [&](size_t slot, int worker) {
    Job& job = jobs_[slot];
    if (is_first(job)) {
      job.entry = is_forward ? tables_.start : ones_;
    } else {
      job.entry = Guess(store, pass.direction, job, smoothers_[worker].propagator());
      // A lone thread can tell a bad guess before it wastes work on it.
      if (pool_.size() == 1 && !Proportion(job.entry, truth)) job.entry = truth;
    }
    job.frames = store.Read(job.start, job.end - job.start, job.words);
    pass.work(job, smoothers_[worker]);
  };
  const auto confirm = [&](size_t slot) {
    Job& job = jobs_[slot];
    if (const auto ratio = is_first(job) ? ExtendedFloat(1) : Proportion(job.entry, truth)) {
      for (ExtendedFloat& weight : job.exit) weight = weight * *ratio;
      for (ExtendedFloat& probability : job.probabilities) probability = probability * *ratio;
    } else {
      job.entry = truth;
      pass.work(job, smoothers_.back());
    }
    truth = job.exit;
    pass.finish(job);
  };
  const auto cut = [&](size_t slot) { return pass.cut(jobs_[slot]); };
  parallel::RunSlots(pool_, {.read = cut, .work = attempt, .write = confirm});
}

Weights ForwardBackward::Guess(const SequenceStore& store, Direction direction, const Block& block,
                               Propagator& propagator) const {
  const uint64_t lead = std::max<size_t>(block_length_ / 8, 256);
  std::vector<Word> words;
  const Frames frames =
      direction == Direction::kForward
          ? store.Read(block.start - lead, lead, words)
          : store.Read(block.end, std::min(lead, store.End(block.first_sequence) - block.end),
                       words);
  Weights weights = ones_;
  propagator.Propagate(direction, frames, weights);
  return weights;
}

void ForwardBackward::Smooth(Job& job, Smoother& smoother) const {
  Posteriors& posteriors = job.posteriors;
  if (goal_ == Goal::kStates) {
    posteriors.states.resize(job.frames.size());
    posteriors.confidences.resize(job.frames.size());
  } else if (goal_ == Goal::kProbabilities) {
    posteriors.probabilities.resize(job.frames.size() * tables_.states);
  } else if (posteriors.counts) {
    posteriors.counts->Clear(tables_);
  } else {
    posteriors.counts.emplace(tables_);
  }
  job.probabilities.clear();
  size_t place = 0;
  for (const size_t length : job.lengths) {
    const Stretch stretch{job.frames.subspan(place, length), place, job.begins, job.ends};
    job.exit = job.entry;
    job.before = job.after;
    job.probabilities.push_back(smoother.Smooth(stretch, job.exit, job.before, posteriors));
    place += length;
  }
}

uint64_t ForwardBackward::FindObstacle(const SequenceStore& store, size_t sequence) const {
  Propagator propagator(tables_);
  Weights weights = tables_.start;
  std::vector<Word> words;
  uint64_t index = 0;
  for (uint64_t step = block_length_; step > 0;) {
    const Frames frames = store.Read(store.Start(sequence) + index,
                                     std::min(step, store.Length(sequence) - index), words);
    Weights further = weights;
    propagator.Propagate(Direction::kForward, frames, further);
    if (Sum(further) == 0) {
      step = frames.size() / 2;
    } else {
      weights = std::move(further);
      index += frames.size();
    }
  }
  return index;
}

}  // namespace latent::hmm
