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

#include "lib/simd/spread-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::hmm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kRowMultiple>;
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// The symbols whose transitions are summed in registers. Their rows stay in the cache meanwhile.
constexpr size_t kTile = 64;

// With few states what counts is to stay in registers. Those from kStates on are padding.
template <size_t kStates, Direction kDirection>
class FewSweep {
 public:
  HWY_INLINE FewSweep(const ProbTables& tables, const SweepTask<double>& task)
      : task_{kDirection, task.emissions, task.rows, task.scales},
        matrix_((kIsForward ? tables.successors : tables.predecessors).Row(0)) {
    for (size_t v = 0; v < kVectors; ++v)
      row_[v] = hn::Load(D(), task_.rows + task_.Source(0) * kStride + v * kWidth);
  }

  HWY_INLINE void Step(size_t step) {
    const D d;
    const double* emission =
        task_.emissions.table + task_.emissions.rows[task_.Position(step)] * kStride;
    const auto scale =
        hn::Set(d, task_.Scale(step, {task_.rows + task_.Source(step) * kStride, kStride}));
    const auto emit = [&](size_t v) HWY_ATTR {
      return hn::Mul(row_[v], hn::Mul(hn::Load(d, emission + v * kWidth), scale));
    };
    hn::Vec<D> in[kVectors];
    for (size_t v = 0; v < kVectors; ++v) in[v] = kIsForward ? emit(v) : row_[v];
#pragma GCC unroll 16
    for (size_t i = 0; i < kStates; ++i) {
      const auto weight = simd::HWY_NAMESPACE::Spread(d, in[i / kWidth], i % kWidth);
      for (size_t v = 0; v < kVectors; ++v) {
        const auto product = hn::Mul(weight, hn::Load(d, matrix_ + i * kStride + v * kWidth));
        row_[v] = i == 0 ? product : hn::Add(row_[v], product);
      }
    }
    for (size_t v = 0; v < kVectors; ++v) {
      if (!kIsForward) row_[v] = emit(v);
      hn::Store(row_[v], d, task_.rows + task_.Target(step) * kStride + v * kWidth);
    }
  }

 private:
  static constexpr size_t kStride = RowLength(kStates);
  using D = hn::CappedTag<double, (kStride <= kFewStates ? 1 : kRowMultiple)>;
  static constexpr bool kIsForward = kDirection == Direction::kForward;
  static constexpr size_t kWidth = hn::MaxLanes(D());
  static constexpr size_t kVectors = kStride / kWidth;

  SweepTask<double> task_;
  const double* matrix_;
  hn::Vec<D> row_[kVectors];
};

template <size_t kStates>
void CountFew(const ProbTables& tables, CountTask<double> task) {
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
  if constexpr (kVectors > 1) Multiply<kVectors - 1>(in, matrix, states, stride, out, column);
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

// A step waits for the one before it, so two sweeps fill each other's waits.
template <size_t kStates>
void SweepFew(const ProbTables& tables, const SweepTask<double>* forward,
              const SweepTask<double>* backward) {
  using Forward = FewSweep<kStates, Direction::kForward>;
  using Backward = FewSweep<kStates, Direction::kBackward>;
  const auto run = [](size_t steps, auto... sweeps) HWY_ATTR {
    for (size_t step = 0; step < steps; ++step) (sweeps.Step(step), ...);
  };
  if (forward != nullptr && backward != nullptr)
    return run(forward->emissions.size(), Forward(tables, *forward), Backward(tables, *backward));
  if (forward != nullptr) run(forward->emissions.size(), Forward(tables, *forward));
  if (backward != nullptr) run(backward->emissions.size(), Backward(tables, *backward));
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

// The transitions from four states into some vectors of states, over `length` steps.
template <size_t kVectors>
void CountMoves(const double* leaving, const double* arriving, size_t length, size_t stride,
                const double* moves, double* counts) {
  const Tag d;
  Vector sums[4][kVectors];
  for (auto& of_state : sums) {
    for (Vector& sum : of_state) sum = hn::Zero(d);
  }
  for (size_t t = 0; t < length; ++t, leaving += stride, arriving += stride) {
    for (size_t i = 0; i < 4; ++i) {
      for (size_t v = 0; v < kVectors; ++v) {
        const Vector product = hn::Mul(hn::Set(d, leaving[i]), hn::Load(d, arriving + v * kLanes));
        sums[i][v] = hn::Add(sums[i][v], product);
      }
    }
  }
  for (size_t i = 0; i < 4; ++i) {
    for (size_t v = 0; v < kVectors; ++v) {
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
      const size_t row = symbols[t] * stride;
      const Vector scale = hn::Set(d, task.scales[t]);
      for (size_t i = 0; i < stride; i += kLanes) {
        const Vector forward = hn::Load(d, task.forward + t * stride + i);
        const Vector emission = hn::Mul(hn::Load(d, task.emissions.table + row + i), scale);
        hn::Store(hn::Mul(forward, emission), d, task.forward + t * stride + i);
        if (task.symbols == nullptr) continue;
        const Vector posterior = hn::Mul(forward, hn::Load(d, task.backward + t * stride + i));
        hn::Store(hn::Add(hn::Load(d, task.symbols + row + i), posterior), d,
                  task.symbols + row + i);
      }
    }
    const size_t length = std::min(kTile, task.moves - first);
    for (size_t to = 0; to < stride; to += 2 * kLanes) {
      for (size_t from = 0; from < tables.states; from += 4) {
        (to + kLanes < stride ? CountMoves<2>
                              : CountMoves<1>)(task.forward + first * stride + from,
                                               task.backward + (first + 1) * stride + to, length,
                                               stride, tables.successors.Row(from) + to,
                                               task.transitions + from * stride + to);
      }
    }
  }
}

}  // namespace

void Sweep(const ProbTables& tables, const SweepTask<double>* forward,
           const SweepTask<double>* backward) {
  static_assert(kFewStates == 4 && kRowMultiple == 8);
  if (tables.states == 1) return SweepFew<1>(tables, forward, backward);
  if (tables.states == 2) return SweepFew<2>(tables, forward, backward);
  if (tables.states == 3) return SweepFew<3>(tables, forward, backward);
  if (tables.states == 4) return SweepFew<4>(tables, forward, backward);
  if (tables.states <= 8) return SweepFew<8>(tables, forward, backward);
  if constexpr (kLanes >= 4) {  // Otherwise the rows do not fit the registers.
    if (tables.states <= 10) return SweepFew<10>(tables, forward, backward);
    if (tables.states <= 12) return SweepFew<12>(tables, forward, backward);
    if (tables.states <= 16) return SweepFew<16>(tables, forward, backward);
  }
  if (forward != nullptr) SweepMany(tables, *forward);
  if (backward != nullptr) SweepMany(tables, *backward);
}

// The factor changes only where one of the two sweeps has a scale.
void Rescale(size_t stride, const SweepTask<double>& forward, const SweepTask<double>& backward,
             double factor) {
  constexpr size_t kSteps = SweepTask<double>::kStepsPerScale;
  const Tag d;
  const size_t last = backward.emissions.size();
  for (size_t row = last, end = last + 1;;) {
    double* const cells = backward.rows + row * stride;
    const size_t count = (end - row) * stride;
    size_t i = 0;
    for (; i + kLanes <= count; i += kLanes)
      hn::StoreU(hn::Mul(hn::LoadU(d, cells + i), hn::Set(d, factor)), d, cells + i);
    for (; i < count; ++i) cells[i] *= factor;
    if (row == 0) return;
    end = row;
    const size_t top = end - 1;
    factor *= forward.scales[top] / backward.scales[top];
    // The rows below share it, down to the one above the next scale of either.
    row =
        top - std::min({(top + kSteps - 1) % kSteps, kSteps - 1 - (last - 1 - top) % kSteps, top});
  }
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
HWY_EXPORT(Rescale);
HWY_EXPORT(Count);

void RunDenseSweeps(const ProbTables& tables, const SweepTask<double>* forward,
                    const SweepTask<double>* backward) {
  HWY_DYNAMIC_DISPATCH(Sweep)(tables, forward, backward);
}

void MatchScales(size_t stride, const SweepTask<double>& forward, const SweepTask<double>& backward,
                 double factor) {
  HWY_DYNAMIC_DISPATCH(Rescale)(stride, forward, backward, factor);
}

void AddDenseCounts(const ProbTables& tables, const CountTask<double>& task) {
  HWY_DYNAMIC_DISPATCH(Count)(tables, task);
}

}  // namespace latent::hmm
#endif
