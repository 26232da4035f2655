#include "lib/hmm/sample/sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "formats/remedy.h"
#include "lib/hmm/sample/density_sampler.h"
#include "lib/hmm/states.h"
#include "lib/parallel/pipeline.h"
#include "lib/simd/random.h"

namespace latent::hmm {
namespace {

// Walker's alias method, for each row of a matrix: a draw takes one random number and no search.
class AliasTables {
 public:
  void AddRow(const formats::Distribution& row) {
    const auto entries = row.entries();
    std::vector<double> loads;  // A slot holds 1.
    std::vector<size_t> light;
    std::vector<size_t> heavy;
    const double scale = entries.size() / row.Sum();
    const size_t first = slots_.size();
    rows_.push_back({first, entries.size()});
    for (size_t i = 0; i < entries.size(); ++i) {
      slots_.push_back({0, {entries[i].index, entries[i].index}});
      (loads.emplace_back(entries[i].probability * scale) < 1 ? light : heavy).push_back(i);
    }
    while (!light.empty() && !heavy.empty()) {
      const size_t taker = light.back();
      const size_t giver = heavy.back();
      light.pop_back();
      slots_[first + taker].threshold = static_cast<uint64_t>(loads[taker] * 0x1p64);
      slots_[first + taker].outcomes[1] = entries[giver].index;
      loads[giver] = (loads[giver] + loads[taker]) - 1;
      if (loads[giver] >= 1) continue;
      heavy.pop_back();
      light.push_back(giver);
    }
  }

  uint32_t Draw(size_t row, uint64_t bits) const {
    const unsigned __int128 place = static_cast<unsigned __int128>(bits) * rows_[row].size;
    const Slot& slot = slots_[rows_[row].first + static_cast<size_t>(place >> 64)];
    return slot.outcomes[static_cast<uint64_t>(place) < slot.threshold ? 0 : 1];
  }

 private:
  struct Row {
    size_t first;
    size_t size;
  };
  struct Slot {
    uint64_t threshold;
    uint32_t outcomes[2];  // Below the threshold, and from it on.
  };

  std::vector<Row> rows_;
  std::vector<Slot> slots_;
};

struct Job {
  uint64_t first_position = 0;  // Of the first piece in its sequence.
  std::vector<formats::Piece> pieces;
  std::vector<State> states;
  std::vector<Symbol> symbols;
};

// States depend on each other and are drawn in order. Any thread can then draw their symbols.
class Sampler {
 public:
  Sampler(const formats::HmmParameters& model, const SampleOptions& options)
      : options_(options), before_start_(model.states.size()) {
    for (const formats::Distribution& row : model.transition) moves_.AddRow(row);
    moves_.AddRow(model.start);
    for (const formats::Distribution& row : model.emission) emissions_.AddRow(row);
    if (model.density) density_.emplace(*model.density, model.states.size());
  }

  bool DrawStates(Job& job) {
    const size_t job_length = BatchFrames(density_ ? density_->columns * kWordsPerValue : 1);
    job.first_position = position_;
    job.pieces.clear();
    job.states.clear();
    while (ended_ < options_.count && job.states.size() < job_length &&
           job.pieces.size() < formats::SequenceBlock::kMaxPieces) {
      const size_t size = std::min(options_.length - position_, job_length - job.states.size());
      const bool ends = position_ + size == options_.length;
      job.pieces.push_back({{"sample", ended_ + 1}, size, position_ == 0, ends});
      job.states.resize(job.states.size() + size);

      const simd::Random random = StreamOf(job.pieces.back());
      State state = position_ == 0 ? before_start_ : last_state_;
      for (State& drawn : std::span(job.states).last(size)) {
        drawn = state = moves_.Draw(state, random.At(2 * position_++));
      }
      last_state_ = state;
      if (!ends) break;
      ++ended_;
      position_ = 0;
    }
    return !job.pieces.empty();
  }

  void DrawSymbols(Job& job) const {
    if (density_) return;
    job.symbols.resize(job.states.size());
    ForEachStep(job, [&](size_t place, const simd::Random& random, uint64_t position) {
      job.symbols[place] = emissions_.Draw(job.states[place], random.At(2 * position + 1));
    });
  }

  // Measurements are drawn here, by one thread at a time.
  Frames FramesOf(const Job& job) {
    if (!density_) return job.symbols;
    const DensityTables& density = *density_;
    values_.clear();
    ForEachStep(job, [&](size_t place, const simd::Random& random, uint64_t position) {
      DrawFrame(density, job.states[place], random.Fork(position), values_);
    });
    return Frames::OfValues(values_, density.columns);
  }

 private:
  template <class Visit>
  void ForEachStep(const Job& job, const Visit& visit) const {
    size_t place = 0;
    for (const formats::Piece& piece : job.pieces) {
      const simd::Random random = StreamOf(piece);
      const uint64_t first = piece.begins ? 0 : job.first_position;
      for (uint64_t position = first; position < first + piece.size; ++position)
        visit(place++, random, position);
    }
  }

  simd::Random StreamOf(const formats::Piece& piece) const {
    return simd::Random(options_.seed).Fork(piece.name.line);
  }

  const SampleOptions& options_;
  const State before_start_;  // Its row of moves is the start distribution.
  AliasTables moves_;
  AliasTables emissions_;
  std::optional<DensityTables> density_;
  std::vector<double> values_;
  uint64_t ended_ = 0;
  uint64_t position_ = 0;
  State last_state_ = 0;
};

}  // namespace

void SampleSequences(const formats::HmmParameters& model, const SampleOptions& options,
                     const SampleSink& sink, data::Context& context) {
  if (model.density && model.density->is_given())
    throw formats::OptionError("a model of given likelihoods has no values to draw");
  const std::string_view unit = model.density ? "rows" : "symbols";
  Sampler sampler(model, options);
  uint64_t written = 0;
  const double total = std::max(1.0, static_cast<double>(options.count) * options.length);
  const auto write = [&](Job& job) {
    const Frames frames = sampler.FramesOf(job);
    size_t place = 0;
    for (const formats::Piece& piece : job.pieces) {
      sink(piece, frames.subspan(place, piece.size),
           std::span(job.states).subspan(place, piece.size));
      place += piece.size;
    }
    written += place;
    context.observer().Advance({"sampling", written, unit, written / total});
  };
  parallel::RunPipeline<Job>(context.pool(),
                             {.read = [&](Job& job) { return sampler.DrawStates(job); },
                              .work = [&](Job& job, int) { sampler.DrawSymbols(job); },
                              .write = write});
  context.totals.written = options.count;
  context.observer().Note(fmt::format("drew {} {} in {} sequences", written, unit, options.count));
}

}  // namespace latent::hmm
