// The kernels of sum_kernels.h for dense models. Each lane is a state, so nothing is ever summed
// across lanes.

#include <algorithm>
#include <array>

#include "lib/hmm/forward_backward/sum_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/hmm/forward_backward/dense_sum_kernels.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 4>;  // So a padded row has an even number of vectors.
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// The symbols whose transitions are summed in registers. Their rows stay in the cache meanwhile.
constexpr size_t kTile = 64;

// A step waits for the one before it, so with few states what counts is to stay in registers.
template <size_t kStride, Direction kDirection>
void SweepFew(const ProbTables& tables, SweepTask<double> task) {
  const hn::CappedTag<double, (kStride <= kFewStates ? 1 : 4)> d;
  constexpr size_t kWidth = hn::MaxLanes(d);
  constexpr size_t kVectors = kStride / kWidth;
  task.direction = kDirection;
  const double* matrix = (task.is_forward() ? tables.successors : tables.predecessors).Row(0);
  const double* emissions = task.emissions.table;
  const std::span<const Symbol> symbols = task.emissions.rows;
  hn::Vec<decltype(d)> row[kVectors];
  for (size_t v = 0; v < kVectors; ++v) {
    row[v] = hn::Load(d, task.rows + task.Source(0) * kStride + v * kWidth);
  }

  for (size_t step = 0; step < symbols.size(); ++step) {
    const double* emission = emissions + symbols[task.Position(step)] * kStride;
    const auto scale =
        hn::Set(d, task.Scale(step, {task.rows + task.Source(step) * kStride, kStride}));
    const auto emit = [&](size_t v) HWY_ATTR {
      return hn::Mul(row[v], hn::Mul(hn::Load(d, emission + v * kWidth), scale));
    };
    HWY_ALIGN double in[kStride];
    for (size_t v = 0; v < kVectors; ++v)
      hn::Store(task.is_forward() ? emit(v) : row[v], d, in + v * kWidth);
    for (size_t v = 0; v < kVectors; ++v) {
      row[v] = hn::Mul(hn::Set(d, in[0]), hn::Load(d, matrix + v * kWidth));
      for (size_t i = 1; i < kStride; ++i) {
        row[v] = hn::Add(
            row[v], hn::Mul(hn::Set(d, in[i]), hn::Load(d, matrix + i * kStride + v * kWidth)));
      }
      if (!task.is_forward()) row[v] = emit(v);
      hn::Store(row[v], d, task.rows + task.Target(step) * kStride + v * kWidth);
    }
  }
}

template <size_t kStride>
void SweepFew(const ProbTables& tables, const SweepTask<double>& task) {
  task.is_forward() ? SweepFew<kStride, Direction::kForward>(tables, task)
                    : SweepFew<kStride, Direction::kBackward>(tables, task);
}

template <size_t kStates>
void CountFew(const ProbTables& tables, const CountTask<double>& task) {
  const double* emissions = task.emissions.table;
  const std::span<const Symbol> symbols = task.emissions.rows;
  for (size_t first = 0; first < symbols.size(); first += kTile) {
    std::array<double, kStates * kStates> sums{};
    for (size_t t = first; t < std::min(first + kTile, symbols.size()); ++t) {
      const double* forward = task.forward + t * kStates;
      const double* backward = task.backward + t * kStates;
      const size_t cell = symbols[t] * kStates;
      const double scale = t < task.moves ? task.scales[t] : 0;
      for (size_t i = 0; i < kStates; ++i) {
        const double leaving = forward[i] * (emissions[cell + i] * scale);
        for (size_t j = 0; j < kStates; ++j)
          sums[i * kStates + j] += leaving * backward[kStates + j];
        if (task.symbols != nullptr) task.symbols[cell + i] += forward[i] * backward[i];
      }
    }
    for (size_t i = 0; i < sums.size(); ++i) {
      task.transitions[i] += sums[i] * tables.successors.probabilities[i];
    }
  }
}

HWY_INLINE void Emit(const double* in, const double* emission, double scale, size_t stride,
                     double* out) {
  const Tag d;
  for (size_t i = 0; i < stride; i += kLanes) {
    const Vector factor = hn::Mul(hn::Load(d, emission + i), hn::Set(d, scale));
    hn::Store(hn::Mul(hn::Load(d, in + i), factor), d, out + i);
  }
}

// Takes the columns from `column` on, kVectors at a time and then fewer.
template <size_t kVectors>
HWY_INLINE void Multiply(const double* in, const double* matrix, size_t states, size_t stride,
                         double* out, size_t column = 0) {
  const Tag d;
  for (; column + kVectors * kLanes <= stride; column += kVectors * kLanes) {
    const double* cells = matrix + column;
    Vector sums[kVectors];
    for (size_t v = 0; v < kVectors; ++v) {
      sums[v] = hn::Mul(hn::Set(d, in[0]), hn::Load(d, cells + v * kLanes));
    }
    for (size_t i = 1; i < states; ++i) {
      cells += stride;
      const Vector weight = hn::Set(d, in[i]);
      for (size_t v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::Mul(weight, hn::Load(d, cells + v * kLanes)));
      }
    }
    for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], d, out + column + v * kLanes);
  }
  if constexpr (kVectors > 2) Multiply<kVectors - 2>(in, matrix, states, stride, out, column);
}

// This step is for a matrix that outgrows the cache, which must be read in order to come quickly.
HWY_INLINE void MultiplyByRows(const double* in, const double* matrix, size_t states, size_t stride,
                               double* out) {
  constexpr size_t kRows = 4;
  const Tag d;
  std::fill_n(out, stride, 0.0);
  for (size_t first = 0; first < states; first += kRows, matrix += kRows * stride) {
    Vector weights[kRows];
    for (size_t i = 0; i < kRows; ++i) weights[i] = hn::Set(d, in[first + i]);
    for (size_t column = 0; column < stride; column += kLanes) {
      Vector sum = hn::Load(d, out + column);
      for (size_t i = 0; i < kRows; ++i) {
        sum = hn::Add(sum, hn::Mul(weights[i], hn::Load(d, matrix + i * stride + column)));
      }
      hn::Store(sum, d, out + column);
    }
  }
}

void SweepMany(const ProbTables& tables, SweepTask<double> task) {
  const size_t states = tables.states;
  const size_t stride = tables.stride;
  const double* matrix = (task.is_forward() ? tables.successors : tables.predecessors).Row(0);
  const double* emissions = task.emissions.table;
  const std::span<const Symbol> symbols = task.emissions.rows;
  double* spare = task.rows + (symbols.size() + 1) * stride;
  for (size_t step = 0; step < symbols.size(); ++step) {
    const double* emission = emissions + symbols[task.Position(step)] * stride;
    const double* in = task.rows + task.Source(step) * stride;
    double* out = task.rows + task.Target(step) * stride;
    const double scale = task.Scale(step, {in, states});
    if (task.is_forward()) Emit(in, emission, scale, stride, spare);
    if (stride > 128) {
      MultiplyByRows(task.is_forward() ? spare : in, matrix, states, stride, out);
    } else {
      Multiply<8>(task.is_forward() ? spare : in, matrix, states, stride, out);
    }
    if (!task.is_forward()) Emit(out, emission, scale, stride, out);
  }
}

// The transitions from four states into two vectors of states, over `length` steps.
HWY_INLINE void CountMoves(const double* leaving, const double* arriving, size_t length,
                           size_t stride, const double* moves, double* counts) {
  const Tag d;
  Vector sums[4][2];
  for (auto& pair : sums) pair[0] = pair[1] = hn::Zero(d);
  for (size_t t = 0; t < length; ++t, leaving += stride, arriving += stride) {
    for (size_t i = 0; i < 4; ++i) {
      for (size_t v = 0; v < 2; ++v) {
        const Vector product = hn::Mul(hn::Set(d, leaving[i]), hn::Load(d, arriving + v * kLanes));
        sums[i][v] = hn::Add(sums[i][v], product);
      }
    }
  }
  for (size_t i = 0; i < 4; ++i) {
    for (size_t v = 0; v < 2; ++v) {
      const size_t cell = i * stride + v * kLanes;
      const Vector uses = hn::Mul(sums[i][v], hn::Load(d, moves + cell));
      hn::Store(hn::Add(hn::Load(d, counts + cell), uses), d, counts + cell);
    }
  }
}

void CountMany(const ProbTables& tables, CountTask<double> task) {
  const Tag d;
  const std::span<const Symbol> symbols = task.emissions.rows;
  const size_t stride = tables.stride;
  for (size_t first = 0; first < symbols.size(); first += kTile) {
    for (size_t t = first; t < std::min(first + kTile, symbols.size()); ++t) {
      double* forward = task.forward + t * stride;
      for (size_t i = 0; task.symbols != nullptr && i < stride; i += kLanes) {
        double* counts = task.symbols + symbols[t] * stride;
        const Vector posterior =
            hn::Mul(hn::Load(d, forward + i), hn::Load(d, task.backward + t * stride + i));
        hn::Store(hn::Add(hn::Load(d, counts + i), posterior), d, counts + i);
      }
      Emit(forward, task.emissions.table + symbols[t] * stride, task.scales[t], stride, forward);
    }
    const size_t length = std::min(kTile, task.moves - first);
    for (size_t to = 0; to < stride; to += 2 * kLanes) {
      for (size_t from = 0; from < tables.states; from += 4) {
        CountMoves(task.forward + first * stride + from, task.backward + (first + 1) * stride + to,
                   length, stride, tables.successors.Row(from) + to,
                   task.transitions + from * stride + to);
      }
    }
  }
}

}  // namespace

void Sweep(const ProbTables& tables, const SweepTask<double>& task) {
  static_assert(kFewStates == 4 && kRowMultiple == 8);
  if (tables.states == 1) return SweepFew<1>(tables, task);
  if (tables.states == 2) return SweepFew<2>(tables, task);
  if (tables.states == 3) return SweepFew<3>(tables, task);
  if (tables.states == 4) return SweepFew<4>(tables, task);
  if (tables.stride == 8) return SweepFew<8>(tables, task);
  SweepMany(tables, task);
}

void Count(const ProbTables& tables, const CountTask<double>& task) {
  if (tables.states == 1) return CountFew<1>(tables, task);
  if (tables.states == 2) return CountFew<2>(tables, task);
  if (tables.states == 3) return CountFew<3>(tables, task);
  if (tables.states == 4) return CountFew<4>(tables, task);
  CountMany(tables, task);
}

}  // namespace latent::hmm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::hmm {

HWY_EXPORT(Sweep);
HWY_EXPORT(Count);

void RunDenseSweep(const ProbTables& tables, const SweepTask<double>& task) {
  HWY_DYNAMIC_DISPATCH(Sweep)(tables, task);
}

void AddDenseCounts(const ProbTables& tables, const CountTask<double>& task) {
  HWY_DYNAMIC_DISPATCH(Count)(tables, task);
}

}  // namespace latent::hmm
#endif
