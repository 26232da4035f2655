#include "lib/fasttext/row_kernels.h"

#include <algorithm>
#include <cstring>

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

  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t j) const {
    float scale = 0;
    std::memcpy(&scale, row, sizeof scale);
    const auto bytes =
        hn::LoadU(hn::Rebind<int8_t, D>(), reinterpret_cast<const int8_t*>(row + sizeof scale) + j);
    return hn::Mul(hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), bytes)),
                   hn::Set(d, scale));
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

template <class Row, class D>
HWY_INLINE void AddVector(D d, size_t j, const Row& row, float* sum) {
  hn::StoreU(hn::Add(hn::LoadU(d, sum + j), row.Load(d, j)), d, sum + j);
}

template <class Row>
void AddLists(const RowView rows, std::span<const uint32_t> ids, std::span<const size_t> ends,
              MutableRows sums) {
  const size_t ahead = RowsAhead(rows);
  PrefetchRows(rows, ids.first(std::min(ahead, ids.size())));
  size_t list = 0;
  const auto sum_for = [&](size_t index) {
    while (ends[list] <= index) ++list;
    return sums[list];
  };

  size_t done = 0;
  for (; done + kStrip <= ids.size(); done += kStrip) {
    const uint32_t* later = &ids[std::min(done + ahead, ids.size() - kStrip)];
    if (float* sum = sum_for(done); done + kStrip <= ends[list]) {
      WalkStrip<Row>(rows, &ids[done], later, [sum](auto d, size_t j, const auto& strip) HWY_ATTR {
        auto total = hn::LoadU(d, sum + j);
        for (const Row& row : strip) total = hn::Add(total, row.Load(d, j));
        hn::StoreU(total, d, sum + j);
      });
    } else {
      float* targets[kStrip];
      for (size_t i = 0; i < kStrip; ++i) targets[i] = sum_for(done + i);
      WalkStrip<Row>(rows, &ids[done], later, [&](auto d, size_t j, const auto& strip) HWY_ATTR {
        for (size_t i = 0; i < kStrip; ++i) AddVector(d, j, strip[i], targets[i]);
      });
    }
  }
  for (; done < ids.size(); ++done) {
    const Row row{rows.data + ids[done] * rows.stride};
    float* sum = sum_for(done);
    ForEachVector(rows.dim, [&](auto d, size_t j) HWY_ATTR { AddVector(d, j, row, sum); });
  }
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

void AddRowLists(const RowView& rows, std::span<const uint32_t> ids, std::span<const size_t> ends,
                 MutableRows sums) {
  if (rows.type == formats::RowType::kHalf) return AddLists<HalfRow>(rows, ids, ends, sums);
  if (rows.type == formats::RowType::kInt8) return AddLists<Int8Row>(rows, ids, ends, sums);
  AddLists<FloatRow>(rows, ids, ends, sums);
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

float LargestMagnitude(std::span<const float> values) {
  const hn::ScalableTag<float> d;
  auto largest = hn::Zero(d);
  size_t j = 0;
  for (; j + hn::Lanes(d) <= values.size(); j += hn::Lanes(d)) {
    largest = hn::Max(largest, hn::Abs(hn::LoadU(d, &values[j])));
  }
  float result = hn::GetLane(hn::MaxOfLanes(d, largest));
  for (; j < values.size(); ++j) result = std::max(result, std::abs(values[j]));
  return result;
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext {

HWY_EXPORT(AddRowLists);
HWY_EXPORT(AddToRows);
HWY_EXPORT(StepRows);
HWY_EXPORT(Scale);
HWY_EXPORT(LargestMagnitude);

void AddRows(const RowView& rows, std::span<const uint32_t> ids, float* sum) {
  const size_t end = ids.size();
  AddRowLists(rows, ids, {&end, 1}, {sum, rows.dim});
}

void AddRowLists(const RowView& rows, std::span<const uint32_t> ids, std::span<const size_t> ends,
                 MutableRows sums) {
  HWY_DYNAMIC_DISPATCH(AddRowLists)(rows, ids, ends, sums);
}

void AddToRows(const float* addend, std::span<const uint32_t> ids, MutableRows rows) {
  HWY_DYNAMIC_DISPATCH(AddToRows)(addend, ids, rows);
}

void StepRows(std::span<const uint32_t> ids, const float* rates, const float* hidden,
              MutableRows rows, float* gradient) {
  HWY_DYNAMIC_DISPATCH(StepRows)(ids, rates, hidden, rows, gradient);
}

void Scale(std::span<float> values, float factor) { HWY_DYNAMIC_DISPATCH(Scale)(values, factor); }

float LargestMagnitude(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(LargestMagnitude)(values);
}

}  // namespace latent::fasttext
#endif
