#include "lib/hmm/viterbi/whole_sequences.h"

#include <algorithm>

namespace latent::hmm {
namespace {

// A long sequence fills the lanes on its own, and does it without the extra state.
bool AreWorthJoining(std::span<const WholeSequence> sequences) {
  size_t frames = 0;
  for (const WholeSequence& sequence : sequences) frames += sequence.frames.size();
  return frames >= LaneTable::kMinBlock && frames < LaneTable::kMinBlock * sequences.size();
}

WideScore ScoreOfPath(const LaneModel& model, State before, const WholeSequence& sequence) {
  WideScore cost = 0;
  for (size_t i = 0; i < sequence.path.size(); ++i) {
    const State state = sequence.path[i];
    cost += model.Transition(before, state) + model.Emission(sequence.frames.words()[i], state);
    before = state;
  }
  return -(cost >> kStateBits);
}

void DecodeAlone(WholeSequence& sequence, OnlineViterbi& viterbi) {
  if (sequence.frames.empty() || !viterbi.Start(sequence.frames)) return;
  State* next = sequence.path.data();
  const auto keep = [&next](std::span<const State> states) {
    next = std::ranges::copy(states, next).out;
  };
  sequence.possible = 1 + viterbi.Finish(sequence.frames.subspan(1), keep);
  sequence.score = BestScore(viterbi.scores());
}

}  // namespace

WholeSequenceDecoder::WholeSequenceDecoder(const ScoreTables& model, bool needs_scores)
    : model_(model), needs_scores_(needs_scores) {
  if (model.lanes && model.states < kMaxLaneStates) table_.emplace(*model.lanes, model.states + 1);
}

void WholeSequenceDecoder::Decode(std::span<WholeSequence> sequences, OnlineViterbi& scratch) {
  if (AreWorthJoining(sequences) && joining_.ShouldTry()) {
    const bool is_done = DecodeJoined(sequences);
    joining_.Record(is_done);
    if (is_done) return;
  }
  for (WholeSequence& sequence : sequences) DecodeAlone(sequence, scratch);
}

bool WholeSequenceDecoder::DecodeJoined(std::span<WholeSequence> sequences) {
  if (!table_ || !model_.lanes) return false;
  const State between = model_.states;
  joined_symbols_.clear();
  for (const WholeSequence& sequence : sequences) {
    joined_symbols_.insert(joined_symbols_.end(), sequence.frames.words().begin(),
                           sequence.frames.words().end());
    joined_symbols_.push_back(model_.lanes->separator);
  }
  Scores scores(model_.states + 1, kWideImpossible);
  scores[between] = 0;
  if (!table_->Fill(scores, model_.EmissionsOf(joined_symbols_))) return false;

  joined_path_.resize(joined_symbols_.size() + 1);
  joined_path_.back() = between;
  table_->TraceBack(0, joined_path_);
  const State* next = joined_path_.data() + 1;
  for (WholeSequence& sequence : sequences) {
    sequence.possible = sequence.frames.size();
    std::copy_n(next, sequence.possible, sequence.path.begin());
    next += sequence.possible + 1;
    if (needs_scores_) sequence.score = ScoreOfPath(*model_.lanes, between, sequence);
  }
  return true;
}

}  // namespace latent::hmm
