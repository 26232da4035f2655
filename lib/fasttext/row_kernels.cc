#include "lib/fasttext/row_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "lib/simd/rounding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/fasttext/row_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lib/fasttext/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::HWY_NAMESPACE {
namespace {

constexpr size_t kCacheLine = 64;

// Rows updated in one pass over what is added to them, which saves loading it for each.
constexpr size_t kGroup = 4;

// Rows lie at random in a matrix far larger than the caches, so they are asked for early. Memory
// gives the same line of this many rows twice as fast as it gives the lines of one row in order.
constexpr size_t kStrip = 8;

HWY_INLINE void PrefetchRows(const RowView& rows, std::span<const uint32_t> ids) {
  const size_t last = formats::RowBytes(rows.type, rows.dim) - 1;
  for (size_t offset = 0; offset < last + kCacheLine; offset += kCacheLine) {
    for (const uint32_t id : ids) {
      __builtin_prefetch(rows.data + id * rows.stride + std::min(offset, last));
    }
  }
}

// Enough rows to keep the memory system busy, and few enough to stay in the first-level cache.
HWY_INLINE size_t RowsAhead(const RowView& rows) {
  return std::clamp<size_t>(8192 / rows.stride, 2 * kStrip, 4 * kStrip);
}

// Each of these three reads one type of row as floats.
struct FloatRow {
  static constexpr auto kType = formats::RowType::kFloat;
  const char* row;

  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t j) const {
    if constexpr (hn::MaxLanes(D()) == 1) {  // LoadU wants a single float to be aligned.
      float value = 0;
      std::memcpy(&value, row + j * sizeof value, sizeof value);
      return hn::Set(d, value);
    } else {
      return hn::LoadU(d, reinterpret_cast<const float*>(row) + j);
    }
  }
};

struct HalfRow {
  static constexpr auto kType = formats::RowType::kHalf;
  const char* row;

  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t j) const {
    const hn::Rebind<hwy::float16_t, D> halves;
    return hn::PromoteTo(d, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(row) + j));
  }
};

struct Int8Row {
  static constexpr auto kType = formats::RowType::kInt8;
  const char* row;

  HWY_INLINE float Scale() const {
    float scale = 0;
    std::memcpy(&scale, row, sizeof scale);
    return scale;
  }

  template <class D>
  HWY_INLINE hn::Vec<D> LoadUnscaled(D d, size_t j) const {
    const auto* values = reinterpret_cast<const int8_t*>(row + sizeof(float));
    const auto bytes = hn::LoadU(hn::Rebind<int8_t, D>(), values + j);
    return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), bytes));
  }

  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t j) const {
    return hn::Mul(LoadUnscaled(d, j), hn::Set(d, Scale()));
  }
};

// Calls add(tag, offset, rows) across the rows `ids`, and meanwhile asks for as many later ones.
// The view is taken by value, so that no store can alias it.
template <class Row, class Add>
HWY_INLINE void WalkStrip(const RowView rows, const uint32_t* ids, const uint32_t* later_ids,
                          const Add& add) {
  Row strip[kStrip];
  const char* later[kStrip];
  for (size_t i = 0; i < kStrip; ++i) {
    strip[i] = {rows.data + ids[i] * rows.stride};
    later[i] = rows.data + later_ids[i] * rows.stride;
  }
  ForEachVector(
      rows.dim, [&](auto d, size_t j) HWY_ATTR { add(d, j, strip); },
      [&](size_t j) {
        for (const char* row : later) __builtin_prefetch(row + formats::RowBytes(Row::kType, j));
      });
  const size_t bytes = formats::RowBytes(Row::kType, rows.dim);
  for (const char* row : later) {  // An unaligned row reaches into one or two more lines.
    __builtin_prefetch(row + bytes - std::min(bytes, kCacheLine));
    __builtin_prefetch(row + bytes - 1);
  }
}

template <class Row>
void AddInOrder(const RowView rows, std::span<const uint32_t> ids, float* sum) {
  const size_t ahead = RowsAhead(rows);
  PrefetchRows(rows, ids.first(std::min(ahead, ids.size())));
  size_t done = 0;
  for (; done + kStrip <= ids.size(); done += kStrip) {
    const uint32_t* later = &ids[std::min(done + ahead, ids.size() - kStrip)];
    WalkStrip<Row>(rows, &ids[done], later, [sum](auto d, size_t j, const auto& strip) HWY_ATTR {
      auto total = hn::LoadU(d, sum + j);
      for (const Row& row : strip) total = hn::Add(total, row.Load(d, j));
      hn::StoreU(total, d, sum + j);
    });
  }
  for (; done < ids.size(); ++done) {
    const Row row{rows.data + ids[done] * rows.stride};
    ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR {
      hn::StoreU(hn::Add(hn::LoadU(d, sum + j), row.Load(d, j)), d, sum + j);
    });
  }
}

template <class Row>
void AddInDouble(const RowView rows, std::span<const uint32_t> ids, double* sum) {
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i % kStrip == 0 && i + 2 * kStrip <= ids.size())
      PrefetchRows(rows, ids.subspan(i + kStrip, kStrip));
    const Row row{rows.data + ids[i] * rows.stride};
    ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR {
      float values[hn::MaxLanes(decltype(d)())];
      hn::StoreU(row.Load(d, j), d, values);
      for (const float value : values) sum[j++] += value;
    });
  }
}

// Adds kVectors vectors of the columns from `column` on to `sum`, over the rows of a strip. Asks
// for the same columns of the rows `later`. Returns the sums of the squares, but not for int8.
template <size_t kVectors, class Row, class D>
HWY_INLINE hn::Vec<D> AddColumns(D d, size_t column, std::span<const Row> strip,
                                 const char* const* later, float* sum) {
  constexpr size_t kValueBytes =
      formats::RowBytes(Row::kType, 1) - formats::RowBytes(Row::kType, 0);
  constexpr size_t kChains = std::min<size_t>(kVectors, 4);
  hn::Vec<D> sums[kVectors];
  hn::Vec<D> squares[kChains];
  HWY_UNROLL(16)
  for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::LoadU(d, sum + column + v * hn::Lanes(d));
  for (auto& each : squares) each = hn::Zero(d);
  for (const Row& row : strip) {
    const char* next = *later++ + column * kValueBytes;
    HWY_UNROLL(16)
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t byte = v * hn::Lanes(d) * kValueBytes;
      if (byte % kCacheLine == 0) __builtin_prefetch(next + byte);
      const size_t j = column + v * hn::Lanes(d);
      if constexpr (std::is_same_v<Row, Int8Row>) {
        sums[v] = hn::MulAdd(row.LoadUnscaled(d, j), hn::Set(d, row.Scale()), sums[v]);
      } else {
        const auto values = row.Load(d, j);
        sums[v] = hn::Add(sums[v], values);
        squares[v % kChains] = hn::MulAdd(values, values, squares[v % kChains]);
      }
    }
  }
  HWY_UNROLL(16)
  for (size_t v = 0; v < kVectors; ++v) hn::StoreU(sums[v], d, sum + column + v * hn::Lanes(d));
  for (size_t v = 1; v < kChains; ++v) squares[0] = hn::Add(squares[0], squares[v]);
  return squares[0];
}

// Adds up to kStrip rows to `sum`, and returns a bound on the total of their norms.
template <class Row>
HWY_INLINE float AddStrip(const RowView rows, std::span<const uint32_t> ids,
                          const uint32_t* later_ids, float* sum) {
  Row strip[kStrip];
  const char* later[kStrip];
  for (size_t i = 0; i < ids.size(); ++i) {
    strip[i] = {rows.data + ids[i] * rows.stride};
    later[i] = rows.data + later_ids[i] * rows.stride;
    __builtin_prefetch(later[i] + formats::RowBytes(Row::kType, rows.dim) - 1);
  }
  size_t column = 0;
  float total = 0;
  const auto add_by = [&]<size_t kVectors>(auto d) HWY_ATTR {
    if (column + kVectors * hn::Lanes(d) > rows.dim) return;
    auto squares = hn::Zero(d);
    for (; column + kVectors * hn::Lanes(d) <= rows.dim; column += kVectors * hn::Lanes(d)) {
      squares =
          hn::Add(squares, AddColumns<kVectors, Row>(d, column, {strip, ids.size()}, later, sum));
    }
    total += hn::GetLane(hn::SumOfLanes(d, squares));
  };
  // The CPUs with AVX-512 are quicker with whole rows, and the others with a line of each in turn.
  const hn::CappedTag<float, kFloatsPerLine> full;
  if (hn::MaxLanes(full) == kFloatsPerLine) add_by.template operator()<16>(full);
  if (Row::kType == formats::RowType::kInt8) add_by.template operator()<8>(full);
  if (Row::kType != formats::RowType::kFloat || hn::MaxLanes(full) != 8)
    add_by.template operator()<4>(full);
  add_by.template operator()<2>(full);
  add_by.template operator()<1>(full);
  add_by.template operator()<1>(hn::CappedTag<float, 4>());
  add_by.template operator()<1>(hn::CappedTag<float, 1>());
  if constexpr (std::is_same_v<Row, Int8Row>) {
    for (const Row& row : std::span(strip, ids.size())) total += std::abs(row.Scale());
    return total * 128 * std::sqrt(static_cast<float>(rows.dim));
  }
  return std::sqrt(total * static_cast<float>(ids.size()));  // By Cauchy-Schwarz.
}

template <class Row>
void SumLists(const RowView rows, const RowLists& lists, MutableRows sums, float* magnitudes) {
  const std::span<const uint32_t> ids = lists.ids;
  const size_t ahead = std::min(RowsAhead(rows), ids.size());
  PrefetchRows(rows, ids.first(ahead));
  size_t done = 0;
  for (size_t list = 0; list < lists.ends.size(); ++list) {
    const size_t size = lists.ends[list] - done;
    std::fill_n(sums[list], rows.dim, 0.0F);
    magnitudes[list] = 0;
    for (size_t strips = simd::DivideUp(size, kStrip); strips > 0; --strips) {
      const auto strip = ids.subspan(done, (lists.ends[list] - done) / strips);
      const uint32_t* later = &ids[std::min(done + ahead, ids.size() - strip.size())];
      magnitudes[list] += AddStrip<Row>(rows, strip, later, sums[list]);
      done += strip.size();
    }
  }
}

template <class Row>
void Project(const RowView rows, std::span<const uint32_t> ids, std::span<const float> weights,
             MutableRows products) {
  const hn::CappedTag<float, kFloatsPerLine> full;
  const size_t ahead = RowsAhead(rows);
  PrefetchRows(rows, ids.first(std::min(ahead, ids.size())));
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i + ahead < ids.size()) PrefetchRows(rows, ids.subspan(i + ahead, 1));
    const Row row{rows.data + ids[i] * rows.stride};
    const auto dot = [&](const auto& other) HWY_ATTR {
      auto wide = hn::Zero(full);
      float rest = 0;
      ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR {
        if constexpr (hn::MaxLanes(decltype(d)()) == hn::MaxLanes(decltype(full)())) {
          wide = hn::MulAdd(row.Load(full, j), other.Load(full, j), wide);
        } else {
          rest += hn::GetLane(hn::SumOfLanes(d, hn::Mul(row.Load(d, j), other.Load(d, j))));
        }
      });
      return hn::GetLane(hn::SumOfLanes(full, wide)) + rest;
    };
    float* product = products[i];
    *product = std::sqrt(dot(row));
    for (size_t first = 0; first < weights.size(); first += rows.dim)
      *++product = dot(FloatRow{reinterpret_cast<const char*>(&weights[first])});
  }
}

// Calls kernel(row), with the reader of that type of row.
template <class Kernel>
HWY_INLINE void ForRowType(formats::RowType type, const Kernel& kernel) {
  if (type == formats::RowType::kHalf) return kernel(HalfRow{});
  if (type == formats::RowType::kInt8) return kernel(Int8Row{});
  kernel(FloatRow{});
}

// A row may come twice in a group, so each vector is stored before the next row's is loaded.
template <size_t kRows>
HWY_INLINE void AddToGroup(const float* addend, const uint32_t* ids, MutableRows rows) {
  float* group[kRows];
  for (size_t i = 0; i < kRows; ++i) group[i] = rows[ids[i]];
  ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR {
    const auto step = hn::LoadU(d, addend + j);
    for (float* row : group) hn::StoreU(hn::Add(hn::LoadU(d, row + j), step), d, row + j);
  });
}

template <size_t kRows>
HWY_INLINE void StepGroup(const uint32_t* ids, const float* rates, const float* hidden,
                          MutableRows rows, float* gradient) {
  float* group[kRows];
  float rate[kRows];
  for (size_t i = 0; i < kRows; ++i) {
    group[i] = rows[ids[i]];
    rate[i] = rates[i];
  }
  ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR {
    const auto h = hn::LoadU(d, hidden + j);
    auto total = hn::LoadU(d, gradient + j);
    for (size_t i = 0; i < kRows; ++i) {
      const auto old = hn::LoadU(d, group[i] + j);
      total = hn::Add(total, hn::Mul(hn::Set(d, rate[i]), old));
      hn::StoreU(hn::Add(old, hn::Mul(hn::Set(d, rate[i]), h)), d, group[i] + j);
    }
    hn::StoreU(total, d, gradient + j);
  });
}

}  // namespace

void AddRows(const RowView& rows, std::span<const uint32_t> ids, float* sum) {
  ForRowType(rows.type, [&]<class Row>(Row) HWY_ATTR { AddInOrder<Row>(rows, ids, sum); });
}

void AddRowsInDouble(const RowView& rows, std::span<const uint32_t> ids, double* sum) {
  ForRowType(rows.type, [&]<class Row>(Row) HWY_ATTR { AddInDouble<Row>(rows, ids, sum); });
}

void SumRowLists(const RowView& rows, const RowLists& lists, MutableRows sums, float* magnitudes) {
  ForRowType(rows.type,
             [&]<class Row>(Row) HWY_ATTR { SumLists<Row>(rows, lists, sums, magnitudes); });
}

void ProjectRows(const RowView& rows, std::span<const uint32_t> ids, std::span<const float> weights,
                 MutableRows products) {
  ForRowType(rows.type,
             [&]<class Row>(Row) HWY_ATTR { Project<Row>(rows, ids, weights, products); });
}

void AddToRows(const float* addend, std::span<const uint32_t> ids, MutableRows rows) {
  size_t done = 0;
  for (; done + kGroup <= ids.size(); done += kGroup) AddToGroup<kGroup>(addend, &ids[done], rows);
  for (; done < ids.size(); ++done) AddToGroup<1>(addend, &ids[done], rows);
}

void StepRows(std::span<const uint32_t> ids, const float* rates, const float* hidden,
              MutableRows rows, float* gradient) {
  size_t done = 0;
  for (; done + kGroup <= ids.size(); done += kGroup) {
    StepGroup<kGroup>(&ids[done], rates + done, hidden, rows, gradient);
  }
  for (; done < ids.size(); ++done) StepGroup<1>(&ids[done], rates + done, hidden, rows, gradient);
}

void Scale(std::span<float> values, float factor) {
  ForEachVector(values.size(), [&](auto d, size_t j) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::LoadU(d, &values[j]), hn::Set(d, factor)), d, &values[j]);
  });
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext {

HWY_EXPORT(AddRows);
HWY_EXPORT(AddRowsInDouble);
HWY_EXPORT(SumRowLists);
HWY_EXPORT(ProjectRows);
HWY_EXPORT(AddToRows);
HWY_EXPORT(StepRows);
HWY_EXPORT(Scale);

void AddRows(const RowView& rows, std::span<const uint32_t> ids, float* sum) {
  HWY_DYNAMIC_DISPATCH(AddRows)(rows, ids, sum);
}

void AddRows(const RowView& rows, std::span<const uint32_t> ids, double* sum) {
  HWY_DYNAMIC_DISPATCH(AddRowsInDouble)(rows, ids, sum);
}

void SumRowLists(const RowView& rows, const RowLists& lists, MutableRows sums, float* magnitudes) {
  HWY_DYNAMIC_DISPATCH(SumRowLists)(rows, lists, sums, magnitudes);
}

void ProjectRows(const RowView& rows, std::span<const uint32_t> ids, std::span<const float> weights,
                 MutableRows products) {
  HWY_DYNAMIC_DISPATCH(ProjectRows)(rows, ids, weights, products);
}

void AddToRows(const float* addend, std::span<const uint32_t> ids, MutableRows rows) {
  HWY_DYNAMIC_DISPATCH(AddToRows)(addend, ids, rows);
}

void StepRows(std::span<const uint32_t> ids, const float* rates, const float* hidden,
              MutableRows rows, float* gradient) {
  HWY_DYNAMIC_DISPATCH(StepRows)(ids, rates, hidden, rows, gradient);
}

void Scale(std::span<float> values, float factor) { HWY_DYNAMIC_DISPATCH(Scale)(values, factor); }

}  // namespace latent::fasttext
#endif
