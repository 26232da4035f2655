#include "lib/hmm/viterbi/online_viterbi.h"

#include <algorithm>

namespace latent::hmm {

bool OnlineViterbi::Start(Frames frames) {
  backlog_.Clear();
  meetings_.Reset();
  return trellis_.FirstScores(frames, scores_);
}

void OnlineViterbi::Start(const Scores& scores) {
  backlog_.Clear();
  meetings_.Reset();
  scores_ = scores;
}

size_t OnlineViterbi::Extend(Frames frames, const PathSink& sink) {
  for (size_t done = 0; done < frames.size(); done += trellis_.max_block()) {
    const auto block = frames.subspan(done, std::min(trellis_.max_block(), frames.size() - done));
    entry_ = scores_;
    const size_t possible = trellis_.Fill(scores_, block);
    if (possible < block.size()) return done + possible;
    SettleBlock(block, sink);
  }
  backlog_.SettleIfPathsMeet(scores_, sink);
  return frames.size();
}

size_t OnlineViterbi::Finish(Frames frames, const PathSink& sink) {
  const auto block = frames.last(std::min(trellis_.max_block(), frames.size()));
  size_t possible = Extend(frames.first(frames.size() - block.size()), sink);
  if (possible + block.size() == frames.size()) possible += trellis_.Fill(scores_, block);
  if (possible < frames.size()) return possible;
  SettleRows(block.size(), BestState(scores_), sink);
  sink(path_);
  return possible;
}

void OnlineViterbi::Adopt(Frames frames, const Scores& exit, size_t offset,
                          std::span<const State> path, const PathSink& sink) {
  backlog_.Append(scores_, frames.first(offset));
  backlog_.Settle(path.front(), sink);
  sink(path.first(path.size() - 1));
  DeferFrom(path.back(), frames.subspan(offset + path.size() - 1));
  scores_ = exit;
}

// Writes what the block in the trellis settles, and defers the rest.
void OnlineViterbi::SettleBlock(Frames block, const PathSink& sink) {
  if (meetings_.ShouldTry()) {
    Survivors survivors = PossibleStates(scores_);
    const size_t row = trellis_.TraceSurvivors(block.size(), survivors);
    meetings_.Record(survivors.size() == 1);
    if (survivors.size() == 1) {
      SettleRows(row, survivors.front(), sink);
      sink(std::span(path_).first(row));
      return DeferFrom(survivors.front(), block.subspan(row));
    }
  }
  backlog_.Append(entry_, block);
}

// Writes all that precedes the block, and leaves the states of its rows in `path_`.
void OnlineViterbi::SettleRows(size_t last_row, State state, const PathSink& sink) {
  path_.resize(last_row + 1);
  path_.back() = state;
  trellis_.TraceBack(0, path_);
  backlog_.Settle(path_.front(), sink);
}

// Every path that is still open runs through the state, so the frames need no other scores.
void OnlineViterbi::DeferFrom(State state, Frames frames) {
  entry_.assign(model_.states, kWideImpossible);
  entry_[state] = 0;
  backlog_.Append(entry_, frames);
}

}  // namespace latent::hmm
