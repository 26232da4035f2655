#include "lib/hmm/viterbi/backlog.h"

#include <algorithm>

namespace latent::hmm {
namespace {

// A search costs more than decoding, so it takes a small share, and each failure defers the next.
constexpr uint64_t kShareSearched = 8;
constexpr uint64_t kMaxBlocksSearched = 64;
constexpr uint64_t kGrowthBetweenSearches = 4;

// With very many states, scores for every block would dwarf the symbols. A segment of several
// blocks takes one more pass to settle, and keeps them to 64 bytes a symbol.
size_t MaxSegment(size_t states, size_t max_block) {
  const size_t length = states * sizeof(WideScore) / 64;
  return length > 2 * max_block ? length : max_block;
}

}  // namespace

Backlog::Backlog(Trellis& trellis, size_t states, const std::string& temp_dir)
    : trellis_(trellis),
      max_segment_(MaxSegment(states, trellis.max_block())),
      next_search_(kShareSearched * trellis.max_block()),
      earlier_segments_(temp_dir),
      later_paths_(temp_dir),
      searched_blocks_(temp_dir) {}

void Backlog::Clear() {
  length_ = 0;
  next_search_ = kShareSearched * trellis_.max_block();
  earlier_segments_.Clear();
  symbols_.clear();
}

void Backlog::Append(const Scores& entry, std::span<const Symbol> symbols) {
  if (symbols.empty()) return;
  if (!symbols_.empty() && symbols_.size() + symbols.size() > max_segment_) {
    earlier_segments_.Push(entry_);
    earlier_segments_.Push(symbols_);
    symbols_.clear();
  }
  if (symbols_.empty()) entry_ = entry;
  symbols_.insert(symbols_.end(), symbols.begin(), symbols.end());
  length_ += symbols.size();
}

// Paths are found from the last block to the first, and wanted in the opposite order.
void Backlog::Settle(State last, const PathSink& sink) {
  while (length_ > 0) {
    FillNewestBlock();
    path_.resize(symbols_.size() + 1);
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
    const size_t row = trellis_.TraceSurvivors(symbols_.size(), survivors);
    path_.assign(row + 1, survivors.front());
    trellis_.TraceBack(0, path_);
    survivors.front() = path_.front();
    searched_blocks_.Push(entry_);
    searched_blocks_.Push(symbols_);
    DropNewestBlock();
  }
  if (survivors.size() == 1) Settle(survivors.front(), sink);

  for (std::vector<Symbol> symbols; !searched_blocks_.empty();) {
    searched_blocks_.Pop(symbols);
    searched_blocks_.Pop(exit_);
    Append(exit_, symbols);
  }
}

// Leaves one block in `symbols_`. The others of a longer segment become segments of their own.
void Backlog::FillNewestBlock() {
  if (symbols_.empty()) {
    earlier_segments_.Pop(symbols_);
    earlier_segments_.Pop(entry_);
  }
  const size_t longest = trellis_.max_block();
  std::span<const Symbol> rest = symbols_;
  for (; rest.size() > longest; rest = rest.subspan(longest)) {
    earlier_segments_.Push(entry_);
    earlier_segments_.Push(rest.first(longest));
    trellis_.Fill(entry_, rest.first(longest));
  }
  symbols_.erase(symbols_.begin(), symbols_.end() - std::ssize(rest));
  exit_ = entry_;
  trellis_.Fill(exit_, symbols_);
}

void Backlog::DropNewestBlock() {
  length_ -= symbols_.size();
  symbols_.clear();
}

}  // namespace latent::hmm
