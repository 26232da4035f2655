#include "lib/hmm/forward_backward/propagator.h"

#include <algorithm>

namespace latent::hmm {
namespace {

// A stretch is short, so that its rows stay in the cache and little is lost if it is redone.
size_t RunLength(const ProbTables& tables) {
  return std::clamp<size_t>((1 << 14) / tables.stride, 8, 1024);
}

}  // namespace

Propagator::Propagator(const ProbTables& tables)
    : run_length_(RunLength(tables)), fast_(tables), wide_(tables) {}

size_t Propagator::BytesNeeded(const ProbTables& tables) {
  return (RunLength(tables) + 4) * (tables.stride + 1) * (sizeof(double) + sizeof(ExtendedFloat));
}

void Propagator::Propagate(Direction direction, std::span<const Symbol> symbols, Weights& weights) {
  const bool is_forward = direction == Direction::kForward;
  while (!symbols.empty()) {
    const size_t length = std::min(run_length_, symbols.size());
    const auto run = is_forward ? symbols.first(length) : symbols.last(length);
    symbols = is_forward ? symbols.subspan(length) : symbols.first(symbols.size() - length);

    const size_t end = is_forward ? length : 0;
    const RangeWatch range;
    const ExtendedFloat factor = fast_.Sweep(direction, run, weights);
    if (range.WasExceeded()) {
      wide_.Get(end, wide_.Sweep(direction, run, weights), weights);
    } else {
      fast_.Get(end, factor, weights);
    }
  }
}

}  // namespace latent::hmm
