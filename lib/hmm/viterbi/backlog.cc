#include "lib/hmm/viterbi/backlog.h"

#include <algorithm>

namespace latent::hmm {
namespace {

// A search costs more than decoding, so it takes a small share, and each failure defers the next.
constexpr uint64_t kShareSearched = 8;
constexpr uint64_t kMaxBlocksSearched = 64;
constexpr uint64_t kGrowthBetweenSearches = 4;

// With very many states, scores for every block would dwarf the frames. A segment of several
// blocks takes one more pass to settle, and keeps them to 64 bytes a frame.
size_t MaxSegment(size_t states, size_t max_block) {
  const size_t length = states * sizeof(WideScore) / 64;
  return length > 2 * max_block ? length : max_block;
}

}  // namespace

Backlog::Backlog(Trellis& trellis, const ScoreTables& model, const std::string& temp_dir)
    : trellis_(trellis),
      width_(model.width),
      max_segment_(MaxSegment(model.states, trellis.max_block())),
      next_search_(kShareSearched * trellis.max_block()),
      earlier_segments_(temp_dir),
      later_paths_(temp_dir),
      searched_blocks_(temp_dir) {}

void Backlog::Clear() {
  length_ = 0;
  next_search_ = kShareSearched * trellis_.max_block();
  earlier_segments_.Clear();
  words_.clear();
}

void Backlog::Append(const Scores& entry, Frames frames) {
  if (frames.empty()) return;
  if (!words_.empty() && newest().size() + frames.size() > max_segment_) {
    earlier_segments_.Push(entry_);
    earlier_segments_.Push(words_);
    words_.clear();
  }
  if (words_.empty()) entry_ = entry;
  words_.insert(words_.end(), frames.words().begin(), frames.words().end());
  length_ += frames.size();
}

// Paths are found from the last block to the first, and wanted in the opposite order.
void Backlog::Settle(State last, const PathSink& sink) {
  while (length_ > 0) {
    FillNewestBlock();
    path_.resize(newest().size() + 1);
    path_.back() = last;
    trellis_.TraceBack(0, path_);
    path_.pop_back();
    last = path_.front();
    DropNewestBlock();
    length_ > 0 ? later_paths_.Push(path_) : sink(path_);
  }
  while (!later_paths_.empty()) {
    later_paths_.Pop(path_);
    sink(path_);
  }
  Clear();
}

void Backlog::SettleIfPathsMeet(const Scores& exit, const PathSink& sink) {
  if (length_ < next_search_) return;
  next_search_ = length_ * kGrowthBetweenSearches;
  const uint64_t limit =
      length_ - std::min(length_ / kShareSearched, kMaxBlocksSearched * trellis_.max_block());

  Survivors survivors = PossibleStates(exit);
  while (survivors.size() > 1 && length_ > limit) {
    FillNewestBlock();
    const size_t row = trellis_.TraceSurvivors(newest().size(), survivors);
    path_.assign(row + 1, survivors.front());
    trellis_.TraceBack(0, path_);
    survivors.front() = path_.front();
    searched_blocks_.Push(entry_);
    searched_blocks_.Push(words_);
    DropNewestBlock();
  }
  if (survivors.size() == 1) Settle(survivors.front(), sink);

  for (std::vector<Word> words; !searched_blocks_.empty();) {
    searched_blocks_.Pop(words);
    searched_blocks_.Pop(exit_);
    Append(exit_, {words, width_});
  }
}

// Leaves one block in `words_`. The others of a longer segment become segments of their own.
void Backlog::FillNewestBlock() {
  if (words_.empty()) {
    earlier_segments_.Pop(words_);
    earlier_segments_.Pop(entry_);
  }
  const size_t longest = trellis_.max_block();
  Frames rest = newest();
  for (; rest.size() > longest; rest = rest.subspan(longest)) {
    earlier_segments_.Push(entry_);
    earlier_segments_.Push(rest.first(longest).words());
    trellis_.Fill(entry_, rest.first(longest));
  }
  words_.erase(words_.begin(), words_.end() - std::ssize(rest.words()));
  exit_ = entry_;
  trellis_.Fill(exit_, newest());
}

void Backlog::DropNewestBlock() {
  length_ -= newest().size();
  words_.clear();
}

}  // namespace latent::hmm
