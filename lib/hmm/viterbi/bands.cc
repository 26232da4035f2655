#include "lib/hmm/viterbi/bands.h"

#include <algorithm>
#include <map>

#include "lib/hmm/viterbi/score_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/viterbi/bands.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void FollowBands(const ScoreTables& model, const Bands& bands, const double* emissions,
                 std::span<const Symbol> symbols, double* rows) {
  constexpr hn::CappedTag<double, Bands::kWidth> kTag;
  const int32_t* first_source = bands.first_source.data();
  const double* scores = bands.scores.data();
  const std::span<const size_t> group_ends = bands.group_ends;
  for (const Symbol symbol : symbols) {
    const double* emission = emissions + symbol * model.stride;
    double* next = rows + model.stride;
    for (size_t lane = 0; lane < Bands::kWidth; lane += hn::Lanes(kTag)) {
      size_t band = 0;
      size_t to = lane;
      for (const size_t end : group_ends) {
        auto best = hn::Set(kTag, kImpossible);
        for (; band < end; ++band) {
          best = Max(best, Add(LoadU(kTag, rows + lane + first_source[band]),
                               Load(kTag, scores + band * Bands::kWidth + lane)));
        }
        Store(Add(best, Load(kTag, emission + to)), kTag, next + to);
        to += Bands::kWidth;
      }
    }
    rows = next;
  }
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(FollowBands);

Bands::Bands(const ScoreTables& model) : scores(model.edges.size() * kWidth) {
  first_source.reserve(model.edges.size());
  for (size_t group = 0; group < model.stride; group += kWidth) {
    std::map<int32_t, size_t> band_of_source;
    for (size_t lane = 0; lane < kWidth && group + lane < model.states; ++lane) {
      for (const ScoreTables::Edge& edge : model.EdgesInto(group + lane)) {
        const auto source = static_cast<int32_t>(edge.from - lane);
        const auto [band, is_new] = band_of_source.emplace(source, first_source.size());
        double* band_scores = &scores[band->second * kWidth];
        if (is_new) {
          first_source.push_back(source);
          std::fill_n(band_scores, kWidth, kImpossible);
        }
        band_scores[lane] = static_cast<double>(edge.score);
      }
    }
    group_ends.push_back(first_source.size());
  }
}

void ForwardBands(const ScoreTables& model, const Bands& bands, const double* emissions,
                  std::span<const Symbol> symbols, double* rows) {
  HWY_DYNAMIC_DISPATCH(FollowBands)(model, bands, emissions, symbols, rows);
}

void TraceEdges(const ScoreTables& model, const double* rows, std::span<State> path) {
  for (size_t i = path.size() - 1; i-- > 0;) {
    const double* row = rows + i * model.stride;
    double best = kImpossible;
    for (const ScoreTables::Edge& edge : model.EdgesInto(path[i + 1])) {
      const double score = row[edge.from] + static_cast<double>(edge.score);
      if (score <= best) continue;
      best = score;
      path[i] = edge.from;
    }
  }
}

}  // namespace latent::hmm
#endif
