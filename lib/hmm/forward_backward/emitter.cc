#include "lib/hmm/forward_backward/emitter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "lib/hmm/density/scaling_kernels.h"

namespace latent::hmm {
namespace {

// The start of a sequence may rule out the states that its first frame favours.
bool Reaches(const Weights& forward, const double* first_row) {
  const ExtendedFloat through =
      std::inner_product(forward.begin(), forward.end(), first_row, ExtendedFloat());
  return through != 0 && static_cast<double>(through / Sum(forward)) >= ProbTables::kMixing;
}

}  // namespace

size_t Emitter::BytesNeeded(const ProbTables& tables, size_t frames) {
  if (!tables.density) return 0;
  return (frames + Tile::kLanes) * (tables.stride + 1) * (10 + sizeof(ExtendedFloat)) +
         Tile::BytesNeeded(tables.states, tables.density->columns);
}

Emissions Emitter::Evaluate(Frames frames, const Weights* forward) {
  Scaling all;
  Emissions emissions{tables_.emitters.Row(0), frames.words()};
  if (tables_.evaluates_frames()) {
    all = FillTable(frames);
    emissions = {table_.data(), numbers_.First(frames.size())};
  } else {
    for (const Symbol row : frames.words()) all.Add(tables_.scalings[row]);
  }
  const double* const first_row = emissions.table + emissions.rows[0] * tables_.stride;
  if (all.lowest >= ProbTables::kCut ||
      (tables_.mixes && (forward == nullptr || Reaches(*forward, first_row)))) {
    emissions.factor = ExtendedFloat::PowerOfTwo(all.exponent);
    return emissions;
  }
  std::vector<Word> words;
  EvaluateExtended(tables_.codebook.empty() ? frames
                                            : tables_.codebook.Gather(frames.words(), words));
  emissions.extended = extended_.data();
  return emissions;
}

Scaling Emitter::FillTable(Frames frames) {
  table_.Reserve(simd::RoundUp(frames.size(), Tile::kLanes) * tables_.stride);
  Scaling all;
  for (size_t done = 0; done < frames.size(); done += tile_.frames()) {
    tile_.Load(*tables_.density, frames.subspan(done));
    tile_.Evaluate(*tables_.density);
    all.Add(WriteProbabilities(tile_, tables_.states, ProbTables::kCut, tables_.stride,
                               &table_[done * tables_.stride]));
  }
  return all;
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
