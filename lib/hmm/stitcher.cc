#include "lib/hmm/stitcher.h"

#include <bit>

namespace latent::hmm {

void Draft::Make(Trellis& trellis, const Scores& entry, std::span<const Symbol> symbols) {
  possible = trellis.Fill(entry, symbols);
  std::optional<Trellis::Meeting> meeting;
  if (possible == symbols.size()) {
    trellis.CopyRow(possible, exit);
    meeting = trellis.FindMeeting(possible);
  }
  settled.resize(meeting ? meeting->row : 0);
  checkpoints.resize(std::bit_width(settled.size()));
  if (!meeting) return;

  settled.back() = meeting->state;
  trellis.TraceBack(1, settled);
  for (size_t i = 0; i < checkpoints.size(); ++i) trellis.CopyRow(size_t{1} << i, checkpoints[i]);
}

Stitcher::Stitcher(const Model& model, formats::SequenceWriter& writer)
    : model_(model), writer_(writer), trellis_(model), backlog_(LongestBlock(model)) {}

std::optional<uint64_t> Stitcher::Extend(std::span<const Symbol> symbols, const Draft* draft) {
  if (symbols.empty()) return std::nullopt;
  size_t joint = draft == nullptr ? 0 : FindJoint(symbols, *draft);
  if (joint == 0) {
    redraft_.Make(trellis_, scores_, symbols);
    if (redraft_.possible < symbols.size()) return length_ + redraft_.possible;
    draft = &redraft_;
    joint = 1;
  }
  if (draft->settled.empty()) {
    backlog_.Append(scores_, symbols);
  } else {
    Splice(symbols, *draft, joint);
  }
  scores_ = draft->exit;
  length_ += symbols.size();
  return std::nullopt;
}

void Stitcher::Finish() {
  backlog_.Settle(BestState(scores_), trellis_, writer_);
  scores_.clear();
  length_ = 0;
}

// The number of symbols after which the draft's scores are the true ones, or 0 if there is none.
size_t Stitcher::FindJoint(std::span<const Symbol> symbols, const Draft& draft) {
  Scores scores = scores_;
  size_t done = 0;
  for (const Scores& checkpoint : draft.checkpoints) {
    const size_t count = std::max<size_t>(done, 1);
    if (trellis_.Fill(scores, symbols.subspan(done, count)) < count) break;
    trellis_.CopyRow(count, scores);
    done += count;
    if (scores == checkpoint) return done;
  }
  return 0;
}

// The draft's path is right from the joint on, and its state there settles all that came before.
// Every path that is still open runs through its last settled state, so the rest starts from there.
void Stitcher::Splice(std::span<const Symbol> symbols, const Draft& draft, size_t joint) {
  backlog_.Append(scores_, symbols.first(joint));
  backlog_.Settle(draft.settled[joint - 1], trellis_, writer_);
  writer_.Append(std::span(draft.settled).subspan(joint));

  Scores meeting(model_.states, kWideImpossible);
  meeting[draft.settled.back()] = 0;
  backlog_.Append(meeting, symbols.subspan(draft.settled.size()));
}

}  // namespace latent::hmm
