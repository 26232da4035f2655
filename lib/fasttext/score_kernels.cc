#include "lib/fasttext/score_kernels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/fasttext/score_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "lib/fasttext/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

// DotRows reads four components from each of kTileRows rows and transposes them in registers.
using TileTag = hn::CappedTag<float, 8>;
using TileVec = hn::Vec<TileTag>;
constexpr size_t kTileRows = hn::MaxLanes(TileTag());

// Four components of rows[0] and, in the upper half of a wide vector, of rows[4].
HWY_INLINE TileVec LoadQuads(const float* const* rows, size_t j) {
  const TileTag d;
#if HWY_MAX_BYTES >= 32
  const hn::Half<TileTag> half;
  return hn::Combine(d, hn::LoadU(half, rows[4] + j), hn::LoadU(half, rows[0] + j));
#else
  return hn::LoadU(d, rows[0] + j);
#endif
}

// Adds the products of components j to j + 3, in that order, to the sum of each row.
HWY_INLINE TileVec AddQuads(TileVec sums, const float* const* rows, size_t j, TileVec hidden) {
  const TileTag d;
  const hn::Repartition<uint64_t, TileTag> pairs;
  const TileVec a = hn::Mul(LoadQuads(rows + 0, j), hidden);
  const TileVec b = hn::Mul(LoadQuads(rows + 1, j), hidden);
  const TileVec c = hn::Mul(LoadQuads(rows + 2, j), hidden);
  const TileVec e = hn::Mul(LoadQuads(rows + 3, j), hidden);
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(d, a, b));
  const auto ce_low = hn::BitCast(pairs, hn::InterleaveLower(d, c, e));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(d, a, b));
  const auto ce_high = hn::BitCast(pairs, hn::InterleaveUpper(d, c, e));
  sums = hn::Add(sums, hn::BitCast(d, hn::InterleaveLower(pairs, ab_low, ce_low)));
  sums = hn::Add(sums, hn::BitCast(d, hn::InterleaveUpper(pairs, ab_low, ce_low)));
  sums = hn::Add(sums, hn::BitCast(d, hn::InterleaveLower(pairs, ab_high, ce_high)));
  return hn::Add(sums, hn::BitCast(d, hn::InterleaveUpper(pairs, ab_high, ce_high)));
}

// Two tiles at once hide the latency of the running sums. Spare lanes repeat the last row.
template <size_t kTiles>
HWY_INLINE void DotTiles(MutableRows matrix, std::span<const uint32_t> ids, const float* hidden,
                         float* scores) {
  const TileTag d;
  const float* rows[kTiles * kTileRows];
  for (size_t i = 0; i < kTiles * kTileRows; ++i)
    rows[i] = matrix[ids[std::min(i, ids.size() - 1)]];
  TileVec first = hn::Zero(d);
  TileVec second = hn::Zero(d);
  size_t j = 0;
  for (; j + 4 <= matrix.dim; j += 4) {
    const TileVec quad = hn::LoadDup128(d, hidden + j);
    first = AddQuads(first, rows, j, quad);
    if constexpr (kTiles == 2) second = AddQuads(second, rows + kTileRows, j, quad);
  }
  float sums[2 * kTileRows];
  hn::StoreU(first, d, sums);
  hn::StoreU(second, d, sums + kTileRows);
  for (; j < matrix.dim; ++j) {
    for (size_t i = 0; i < ids.size(); ++i) sums[i] += rows[i][j] * hidden[j];
  }
  std::copy_n(sums, ids.size(), scores);
}

#endif

// With the components in the lanes, which needs no transposition.
template <size_t kRows>
HWY_INLINE void DotGroup(MutableRows matrix, const uint32_t* ids, const float* hidden,
                         float* scores) {
  const hn::ScalableTag<float> d;
  const size_t whole = matrix.dim - matrix.dim % hn::Lanes(d);
  const float* rows[kRows];
  hn::Vec<decltype(d)> sums[kRows];
  for (size_t i = 0; i < kRows; ++i) {
    rows[i] = matrix[ids[i]];
    sums[i] = hn::Zero(d);
  }
  for (size_t j = 0; j < whole; j += hn::Lanes(d)) {
    const auto components = hn::LoadU(d, hidden + j);
    for (size_t i = 0; i < kRows; ++i) {
      sums[i] = hn::MulAdd(hn::LoadU(d, rows[i] + j), components, sums[i]);
    }
  }
  for (size_t i = 0; i < kRows; ++i) {
    scores[i] = hn::GetLane(hn::SumOfLanes(d, sums[i])) +
                Dot(rows[i] + whole, hidden + whole, matrix.dim - whole);
  }
}

constexpr size_t kLinesAtOnce = 6;  // Their sums, two weights and two temporaries fill AVX2.

// kPanels panels against kLines lines, with all the sums in registers.
template <size_t kLines, size_t kPanels, Rounding kRounding>
HWY_INLINE void ScoreTile(const float* panels, const RowView& hidden, size_t first_line,
                          MutableRows scores) {
  const hn::CappedTag<float, kPanelWidth> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  constexpr size_t kMaxVectors = kLines == 1 || kLanes == kPanelWidth ? 8 : 2;
  constexpr size_t kVectors = std::min(kPanels * kPanelWidth / kLanes, kMaxVectors);
  const size_t dim = hidden.dim;
  const float* lines[kLines];
  for (size_t i = 0; i < kLines; ++i) lines[i] = hidden.Floats(first_line + i);
  for (size_t label = 0; label < kPanels * kPanelWidth; label += kVectors * kLanes) {
    hn::Vec<decltype(d)> sums[kLines][kVectors];
    const float* columns[kVectors];
    for (size_t v = 0; v < kVectors; ++v) {
      columns[v] = panels + PanelIndex(label + v * kLanes, 0, dim);
      for (auto& line_sums : sums) line_sums[v] = hn::Zero(d);
    }
    for (size_t j = 0; j < dim; ++j) {
      hn::Vec<decltype(d)> weights[kVectors];
      for (size_t v = 0; v < kVectors; ++v) weights[v] = hn::LoadU(d, columns[v] + j * kPanelWidth);
      for (size_t i = 0; i < kLines; ++i) {
        const auto component = hn::Set(d, lines[i][j]);
        for (size_t v = 0; v < kVectors; ++v) {
          sums[i][v] = kRounding == Rounding::kQuickest
                           ? hn::MulAdd(weights[v], component, sums[i][v])
                           : hn::Add(sums[i][v], hn::Mul(weights[v], component));
        }
      }
    }
    for (size_t i = 0; i < kLines; ++i) {
      for (size_t v = 0; v < kVectors; ++v) {
        hn::StoreU(sums[i][v], d, scores[first_line + i] + label + v * kLanes);
      }
    }
  }
}

template <size_t kPanels, Rounding kRounding>
HWY_INLINE void ScoreColumns(const float* panels, const RowView& hidden, size_t lines,
                             MutableRows scores) {
  size_t line = 0;
  const size_t size = kPanels * kPanelWidth * hidden.dim;
  size_t ahead = 0;  // The next panels are prefetched a share at a time.
  for (; line + kLinesAtOnce <= lines; line += kLinesAtOnce) {
    for (; ahead * lines < size * (line + kLinesAtOnce); ahead += kFloatsPerLine)
      __builtin_prefetch(panels + size + ahead, 0, 2);
    ScoreTile<kLinesAtOnce, kPanels, kRounding>(panels, hidden, line, scores);
  }
  if (line > 0 && line + 1 < lines) {  // Scoring some lines again is quicker than the rest singly.
    return ScoreTile<kLinesAtOnce, kPanels, kRounding>(panels, hidden, lines - kLinesAtOnce,
                                                       scores);
  }
  for (; line < lines; ++line) ScoreTile<1, kPanels, kRounding>(panels, hidden, line, scores);
}

template <Rounding kRounding>
void ScorePanels(const float* panels, const RowView& hidden, size_t lines, MutableRows scores) {
  // AVX-512 needs the sums of four panels to keep busy, and so does a line that is scored alone.
  constexpr size_t kPanels = 4;
  const bool is_wide =
      hn::MaxLanes(hn::ScalableTag<float>()) >= kPanelWidth || lines < kLinesAtOnce;
  size_t label = 0;
  for (; is_wide && label + kPanels * kPanelWidth <= scores.dim; label += kPanels * kPanelWidth) {
    ScoreColumns<kPanels, kRounding>(panels + label * hidden.dim, hidden, lines,
                                     {scores.data + label, scores.dim});
  }
  for (; label < scores.dim; label += kPanelWidth) {
    ScoreColumns<1, kRounding>(panels + label * hidden.dim, hidden, lines,
                               {scores.data + label, scores.dim});
  }
}

// values = float(exp(double(values - shift))), with the C library's exp. Ours differs from that by
// a few units in the last place of a double, which shows only next to a rounding boundary of
// float; those rare values are left to the library.
HWY_INLINE void Exponentiate(std::span<float> values, float shift) {
  const auto by_library = [shift](float& value) { value = std::exp(double{value - shift}); };
  size_t i = 0;
#if HWY_HAVE_FLOAT64
  constexpr double kDoubt = 0x1p-44;
  constexpr float kVanishes = -120;  // Its exp, and that of anything lower, rounds to zero.
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> d;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    const auto x = hn::Sub(hn::LoadU(d, &values[i]), hn::Set(d, shift));
    const auto floor = hn::Set(d, kVanishes);
    const auto y = hn::Exp(wide, hn::PromoteTo(wide, hn::IfThenElse(hn::Lt(x, floor), floor, x)));
    const auto low = hn::DemoteTo(d, hn::Mul(y, hn::Set(wide, 1 - kDoubt)));
    const auto high = hn::DemoteTo(d, hn::Mul(y, hn::Set(wide, 1 + kDoubt)));
    if (hn::AllTrue(d, hn::And(hn::Eq(low, high), hn::Eq(x, x)))) {
      hn::StoreU(low, d, &values[i]);
    } else {
      std::for_each_n(&values[i], hn::Lanes(d), by_library);
    }
  }
#endif
  std::for_each(values.begin() + i, values.end(), by_library);
}

// exp(x) for x from -80 to 0, within three units in the last place. It is 2^n exp(rest), with the
// series of the latter up to the sixth power.
template <class D>
HWY_INLINE hn::Vec<D> QuickExp(D d, hn::Vec<D> x) {
  constexpr float kLn2Front = 0.693359375F;  // So short that its multiples are exact.
  constexpr float kLn2Back = std::numbers::ln2 - kLn2Front;
  const hn::RebindToSigned<D> integers;
  const auto rounder = hn::Set(d, 0x1.8p23F + 127);  // Leaves n's exponent field in the low bits.
  const auto rounded = hn::MulAdd(x, hn::Set(d, std::numbers::log2e_v<float>), rounder);
  const auto n = hn::Sub(rounded, rounder);
  const auto rest =
      hn::NegMulAdd(n, hn::Set(d, kLn2Back), hn::NegMulAdd(n, hn::Set(d, kLn2Front), x));
  auto series = hn::Set(d, 1.0F / 720);
  for (const float factorial : {120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F})
    series = hn::MulAdd(series, rest, hn::Set(d, 1 / factorial));
  return hn::Mul(series, hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(integers, rounded))));
}

// Exponentiate, in single precision. Returns the total, which is summed in double precision so that
// it does not swallow a long tail.
HWY_INLINE float ExponentiateQuickly(std::span<float> values, float shift) {
  constexpr float kStillNormal = -80;
  constexpr size_t kVectorsInFloat = 8;
  const hn::ScalableTag<float> d;
  double total = 0;
  size_t i = 0;
  while (i + hn::Lanes(d) <= values.size()) {
    auto totals = hn::Zero(d);
    const size_t end = std::min(i + kVectorsInFloat * hn::Lanes(d), values.size());
    for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) {
      const auto x = hn::Sub(hn::LoadU(d, &values[i]), hn::Set(d, shift));
      const auto y = QuickExp(d, hn::Max(x, hn::Set(d, kStillNormal)));
      hn::StoreU(y, d, &values[i]);
      totals = hn::Add(totals, hn::IfThenElse(hn::IsNaN(x), x, y));
    }
    total += hn::GetLane(hn::SumOfLanes(d, totals));
  }
  for (float& value : values.subspan(i)) total += value = std::exp(value - shift);
  return static_cast<float>(total);
}

}  // namespace

void DotRows(MutableRows rows, std::span<const uint32_t> ids, const float* hidden, float* scores,
             Rounding rounding) {
  if (rounding == Rounding::kQuickest) {
    constexpr size_t kGroup = 6;  // As many as negative sampling scores by default.
    size_t i = 0;
    for (; i + kGroup <= ids.size(); i += kGroup)
      DotGroup<kGroup>(rows, &ids[i], hidden, scores + i);
    for (; i < ids.size(); ++i) DotGroup<1>(rows, &ids[i], hidden, scores + i);
    return;
  }
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < ids.size(); ++i) scores[i] = Dot(rows[ids[i]], hidden, rows.dim);
#else
  for (size_t i = 0; i < ids.size(); i += 2 * kTileRows) {
    const auto some = ids.subspan(i, std::min(2 * kTileRows, ids.size() - i));
    some.size() > kTileRows ? DotTiles<2>(rows, some, hidden, scores + i)
                            : DotTiles<1>(rows, some, hidden, scores + i);
  }
#endif
}

void ScoreLines(const float* panels, const RowView& hidden, size_t lines, MutableRows scores,
                Rounding rounding) {
  rounding == Rounding::kQuickest ? ScorePanels<Rounding::kQuickest>(panels, hidden, lines, scores)
                                  : ScorePanels<Rounding::kFastText>(panels, hidden, lines, scores);
}

void ScoreInDouble(const float* panels, std::span<const double> hidden, std::span<double> scores) {
  for (size_t label = 0; label < scores.size(); label += kPanelWidth) {
    double sums[kPanelWidth] = {};  // The compiler makes vectors of these.
    for (const double component : hidden) {
      for (double& sum : sums) sum += *panels++ * component;
    }
    std::ranges::copy(sums, &scores[label]);
  }
}

float Largest(std::span<const float> values) {
  const hn::ScalableTag<float> d;
  auto largest = hn::Set(d, -INFINITY);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    largest = hn::Max(largest, hn::LoadU(d, &values[i]));
  }
  float result = hn::GetLane(hn::MaxOfLanes(d, largest));
  for (; i < values.size(); ++i) result = std::max(result, values[i]);
  return result;
}

size_t FindAtLeast(std::span<const float> values, size_t start, float cutoff) {
  const hn::ScalableTag<float> d;
  while (start + hn::Lanes(d) <= values.size() &&
         hn::AllTrue(d, hn::Lt(hn::LoadU(d, &values[start]), hn::Set(d, cutoff)))) {
    start += hn::Lanes(d);
  }
  while (start < values.size() && values[start] < cutoff) ++start;
  return start;
}

bool Softmax(std::span<float> scores, Rounding rounding) {
  if (rounding == Rounding::kQuickest) {
    const float total = ExponentiateQuickly(scores, Largest(scores));
    Scale(scores, 1 / total);
    return std::isfinite(total);
  }
  Exponentiate(scores, Largest(scores));
  float total = 0;
  for (const float value : scores) total += value;
  ForEachVector(scores.size(), [&](auto d, size_t i) HWY_ATTR {
    hn::StoreU(hn::Div(hn::LoadU(d, &scores[i]), hn::Set(d, total)), d, &scores[i]);
  });
  return std::isfinite(total);
}

bool Sigmoid(std::span<float> scores) {
  const hn::CappedTag<float, kFloatsPerLine> d;
  const auto one = hn::Set(d, 1);
  bool are_numbers = true;
  for (size_t i = 0; i < scores.size(); i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, &scores[i]);
    are_numbers &= hn::AllFalse(d, hn::IsNaN(x));
    const auto odds = QuickExp(d, hn::Max(hn::Neg(hn::Abs(x)), hn::Set(d, -40)));
    hn::StoreU(hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), odds, one), hn::Add(one, odds)), d,
               &scores[i]);
  }
  return are_numbers;
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext {

HWY_EXPORT(DotRows);
HWY_EXPORT(ScoreLines);
HWY_EXPORT(ScoreInDouble);
HWY_EXPORT(Largest);
HWY_EXPORT(FindAtLeast);
HWY_EXPORT(Softmax);
HWY_EXPORT(Sigmoid);

void DotRows(MutableRows rows, std::span<const uint32_t> ids, const float* hidden, float* scores,
             Rounding rounding) {
  HWY_DYNAMIC_DISPATCH(DotRows)(rows, ids, hidden, scores, rounding);
}

void ScoreLines(const float* panels, const RowView& hidden, size_t lines, MutableRows scores,
                Rounding rounding) {
  HWY_DYNAMIC_DISPATCH(ScoreLines)(panels, hidden, lines, scores, rounding);
}

void ScoreInDouble(const float* panels, std::span<const double> hidden, std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(ScoreInDouble)(panels, hidden, scores);
}

float Largest(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(Largest)(values); }

size_t FindAtLeast(std::span<const float> values, size_t start, float cutoff) {
  return HWY_DYNAMIC_DISPATCH(FindAtLeast)(values, start, cutoff);
}

bool Softmax(std::span<float> scores, Rounding rounding) {
  return HWY_DYNAMIC_DISPATCH(Softmax)(scores, rounding);
}

bool Sigmoid(std::span<float> scores) { return HWY_DYNAMIC_DISPATCH(Sigmoid)(scores); }

}  // namespace latent::fasttext
#endif
