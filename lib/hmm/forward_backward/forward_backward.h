// Forward-backward over stored sequences of any length, in parallel across them and within each.
//
// A long sequence is cut into blocks at fixed positions. A first pass, from the last block to the
// first, keeps the backward weights at each edge, and a second smooths the blocks in order. In
// both, a worker guesses the weights on entry from the frames just outside its block. The guess
// stands only if it proves to be the true weights times a constant, to 11 digits in every state;
// later steps cannot enlarge such an error. Otherwise the block is done again. The blocks and the
// guesses depend only on the model and the frames, and so the results do too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lib/hmm/forward_backward/prob_tables.h"
#include "lib/hmm/forward_backward/smoother.h"
#include "lib/hmm/sequence_store.h"
#include "lib/io/spool.h"
#include "lib/parallel/thread_pool.h"

namespace latent::hmm {

struct Block : SequenceStore::Slice {
  std::vector<Word> words;
  Frames frames;  // Those words.
  Posteriors posteriors;
  Weights probabilities;  // Of each whole sequence. An impossible one has no posteriors.
};

class ForwardBackward {
 public:
  enum class Goal { kStates, kProbabilities, kCounts };
  using Consumer = std::function<void(const Block&)>;
  using Heartbeat = std::function<void()>;

  // The tables and the pool outlive this object. The tables may be updated between runs.
  ForwardBackward(const ProbTables& tables, Goal goal, parallel::ThreadPool& pool,
                  std::string temp_dir);

  // The most that is allocated, unless the goal is counts.
  static size_t BytesNeeded(const ProbTables& tables, Goal goal, int threads);

  // Passes every block to `consume`, one at a time and in order. Before that, `heartbeat` follows
  // each block of the first pass, so that a long one can be stopped by throwing.
  void Run(const SequenceStore& store, const Consumer& consume, const Heartbeat& heartbeat = {});

  // Saves the first pass by guessing at both ends of each block. If a guess proves wrong it returns
  // false, and what was consumed is worthless. Only a block that `ends` has true probabilities.
  bool TryOnePass(const SequenceStore& store, const Consumer& consume);

  // The first frame of an impossible sequence that no path reaches. `consume` may call this.
  uint64_t FindObstacle(const SequenceStore& store, size_t sequence) const;

 private:
  struct Job : Block {
    Weights entry;  // In the direction of the pass.
    Weights exit;
    Weights after;  // For smoothing: the backward weights at its end and at its start.
    Weights before;
  };

  struct Pass {
    Direction direction;
    std::function<bool(Job&)> cut;              // Says which block is next, if any is.
    std::function<void(Job&, Smoother&)> work;  // From the entry to the exit.
    std::function<void(Job&)> finish;           // In order, once the exit is the true one.
  };

  void KeepEdges(const SequenceStore& store, io::Spool& edges, const Heartbeat& heartbeat);
  void RunPass(const SequenceStore& store, const Pass& pass);
  Weights Guess(const SequenceStore& store, Direction direction, const Block& block,
                Propagator& propagator) const;
  void Smooth(Job& job, Smoother& smoother) const;

  const ProbTables& tables_;
  Goal goal_;
  parallel::ThreadPool& pool_;
  std::string temp_dir_;
  size_t block_length_;
  Weights ones_;
  std::vector<Smoother> smoothers_;  // One for each worker, and one for blocks that are redone.
  std::vector<Job> jobs_;
};

}  // namespace latent::hmm
