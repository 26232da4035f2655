#include "lib/hmm/forward_backward/emitter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "lib/hmm/density/scaling_kernels.h"

namespace latent::hmm {
namespace {

// A frame lets at least ProbTables::kMixing of the weight through, and later steps can raise a
// state by at most its inverse. So what is cut is under 10^-20 of the rest.
constexpr double kCut = -432;

}  // namespace

size_t Emitter::BytesNeeded(const ProbTables& tables, size_t frames) {
  if (!tables.density) return 0;
  return (frames + Tile::kLanes) * (tables.stride + 1) * (10 + sizeof(ExtendedFloat)) +
         Tile::BytesNeeded(tables.states, tables.density->columns);
}

Emissions Emitter::Evaluate(Frames frames, const Weights* forward) {
  table_.Reserve(simd::RoundUp(frames.size(), Tile::kLanes) * tables_.stride);
  Scaling all;
  for (size_t done = 0; done < frames.size(); done += tile_.frames()) {
    tile_.Load(*tables_.density, frames.subspan(done));
    tile_.Evaluate(*tables_.density);
    const Scaling scaling = WriteProbabilities(tile_, tables_.states, kCut, tables_.stride,
                                               &table_[done * tables_.stride]);
    all = {all.exponent + scaling.exponent, std::min(all.lowest, scaling.lowest)};
  }
  Emissions emissions{table_.data(), numbers_.First(frames.size())};
  if (all.lowest >= kCut ||
      (tables_.mixes && (forward == nullptr || ReachesFirstFrame(*forward)))) {
    emissions.factor = ExtendedFloat::PowerOfTwo(all.exponent);
  } else {
    EvaluateExtended(frames);
    emissions.extended = extended_.data();
  }
  return emissions;
}

// The start of a sequence may rule out the states that its first frame favours.
bool Emitter::ReachesFirstFrame(const Weights& forward) const {
  const ExtendedFloat through =
      std::inner_product(forward.begin(), forward.end(), table_.begin(), ExtendedFloat());
  return through != 0 && static_cast<double>(through / Sum(forward)) >= ProbTables::kMixing;
}

void Emitter::EvaluateExtended(Frames frames) {
  extended_.resize(frames.size() * tables_.stride);
  for (size_t done = 0; done < frames.size(); done += tile_.frames()) {
    tile_.Load(*tables_.density, frames.subspan(done));
    tile_.Evaluate(*tables_.density);
    for (State state = 0; state < tables_.states; ++state) {
      for (size_t frame = 0; frame < tile_.frames(); ++frame) {
        const double log = tile_.Cells(state)[frame];
        extended_[(done + frame) * tables_.stride + state] =
            log < formats::Density::kMinLogLikelihood
                ? 0
                : ExtendedFloat::PowerOfTwo(log * std::numbers::log2e);
      }
    }
  }
}

}  // namespace latent::hmm
