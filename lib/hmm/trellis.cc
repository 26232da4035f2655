#include "lib/hmm/trellis.h"

#include <algorithm>
#include <array>

namespace latent::hmm {

size_t LongestBlock(const Model& model) {
  constexpr size_t kTableBytes = 4 << 20;
  constexpr size_t kShortest = 1024;  // Paths need room to meet, however many states there are.
  constexpr size_t kLongest = 64 << 10;
  return std::clamp(kTableBytes / (model.stride * sizeof(double)), kShortest, kLongest);
}

size_t Trellis::Fill(const Scores& entry, std::span<const Symbol> symbols) {
  const std::optional<size_t> filled =
      model_.is_sparse ? std::nullopt : dense_.Fill(entry, symbols);
  is_wide_ = !filled;
  return filled ? *filled : wide_.Fill(entry, symbols);
}

void Trellis::CopyRow(size_t row, Scores& scores) const {
  is_wide_ ? wide_.CopyRow(row, scores) : dense_.CopyRow(row, scores);
}

void Trellis::TraceBack(size_t first_row, std::span<State> path) const {
  is_wide_ ? wide_.TraceBack(first_row, path) : dense_.TraceBack(first_row, path);
}

// Most paths join within a few steps, so the strides start short, and grow for those that do not.
std::optional<Trellis::Meeting> Trellis::FindMeeting(size_t row) {
  CopyRow(row, scores_);
  survivors_.clear();
  for (State state = 0; state < model_.states; ++state) {
    if (scores_[state] != kWideImpossible) survivors_.push_back(state);
  }

  std::array<State, 256> path;
  for (size_t stride = 1; survivors_.size() > 1; stride *= 2) {
    stride = std::min({stride, path.size() - 1, row - 1});
    if (stride == 0) return std::nullopt;
    row -= stride;
    for (State& state : survivors_) {
      path[stride] = state;
      TraceBack(row, std::span(path).first(stride + 1));
      state = path[0];
    }
    std::sort(survivors_.begin(), survivors_.end());
    survivors_.erase(std::unique(survivors_.begin(), survivors_.end()), survivors_.end());
  }
  return Meeting{row, survivors_.front()};
}

size_t Trellis::Decode(std::span<const Symbol> symbols, std::span<State> path) {
  if (symbols.empty()) return 0;
  const size_t possible = Fill({}, symbols);
  if (possible < symbols.size()) return possible;
  CopyRow(possible, scores_);
  path.back() = BestState(scores_);
  TraceBack(1, path);
  return possible;
}

}  // namespace latent::hmm
