#include "lib/hmm/viterbi/draft.h"

#include <algorithm>

namespace latent::hmm {
namespace {

// Every state is as good as any other.
Scores Guess(size_t states) {
  Scores scores(states, 0);
  return scores;
}

}  // namespace

void Draft::Make(const ScoreTables& model, Frames frames, OnlineViterbi& scratch) {
  settled_.clear();
  settled_.reserve(frames.size());
  const auto keep = [this](std::span<const State> states) {
    settled_.insert(settled_.end(), states.begin(), states.end());
  };
  scratch.Start(Guess(model.states));
  if (scratch.Extend(frames, keep) < frames.size()) settled_.clear();
  exit_ = scratch.scores();
}

std::span<const State> Draft::Core() const {
  const size_t head = settled_.size() / 32;
  if (head == 0) return {};
  return std::span(settled_).subspan(head, settled_.size() - 1 - head);
}

// Runs the true scores and the guessed ones side by side, in growing steps, until they agree.
bool Draft::Splice(Frames frames, OnlineViterbi& decoding, const PathSink& sink) {
  Trellis& trellis = decoding.trellis();
  Scores truth = decoding.scores();
  Scores guess = Guess(truth.size());
  WideScore lead = 0;  // Of the true scores over those that the draft had.
  for (size_t done = 0;;) {
    const size_t count = std::min(done / 2 + 4, trellis.max_block());
    if (done + count >= settled_.size()) return false;
    const auto step = frames.subspan(done, count);
    if (trellis.Fill(truth, step) < count) return false;
    trellis.Fill(guess, step);
    done += count;

    const WideScore gap = BestScore(truth) - BestScore(guess);
    Shift(guess, gap);
    lead += gap;
    if (guess != truth) continue;
    Shift(exit_, lead);
    decoding.Adopt(frames, exit_, done, std::span(settled_).subspan(done), sink);
    return true;
  }
}

}  // namespace latent::hmm
