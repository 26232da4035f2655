// Lets threads share one long sequence, exactly.
//
// Any thread can draft a stretch of it from a guess at the scores on entry. Most models soon forget
// where they started: after a few frames the drafted scores differ from the true ones by a mere
// constant, and from there on the draft is right. (Maleki, Musuvathi and Mytkowicz call this rank
// convergence.) That is checked before a draft is used, so a bad guess costs time and nothing else.
#pragma once

#include <span>
#include <vector>

#include "lib/hmm/viterbi/online_viterbi.h"

namespace latent::hmm {

class Draft {
 public:
  void Make(const ScoreTables& model, Frames frames, OnlineViterbi& scratch);

  // Extends the true decoding by the same frames, or returns false and leaves it as it was.
  bool Splice(Frames frames, OnlineViterbi& decoding, const PathSink& sink);

  // The end of what a Splice is likely to take from the draft, and hands to its sink in one call.
  std::span<const State> Core() const;

 private:
  std::vector<State> settled_;  // From the state on entry on.
  Scores exit_;
};

}  // namespace latent::hmm
