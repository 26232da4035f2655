// The kernels that follow edges. They serve sparse models, and any model in ExtendedFloats.

#include "lib/hmm/forward_backward/sum_kernels.h"

#include <algorithm>
#include <type_traits>

namespace latent::hmm {
namespace {

// Doubles come here only for sparse models, whose rows have no zeros to pass over.
template <class Real, class Visit>
void ForEachMove(const ProbTables::Table& moves, State from, const Visit& visit) {
  if constexpr (std::is_same_v<Real, double>) {
    for (size_t edge = moves.offsets[from], end = moves.offsets[from + 1]; edge < end; ++edge)
      visit(edge, moves.states[edge], moves.probabilities[edge]);
  } else {
    moves.ForEachCell(from, visit);
  }
}

template <class Real>
void StepForward(const ProbTables& tables, const Emissions& emissions, size_t frame, double scale,
                 const Real* in, Real* out) {
  emissions.ForEachEmitter<Real>(tables, frame, [&](size_t, State from, auto emission) {
    if (in[from] == 0) return;
    const Real leaving = in[from] * (emission * scale);
    ForEachMove<Real>(tables.successors, from,
                      [&](size_t, State to, double move) { out[to] += leaving * move; });
  });
}

template <class Real>
void StepBackward(const ProbTables& tables, const Emissions& emissions, size_t frame, double scale,
                  const Real* in, Real* out) {
  emissions.ForEachEmitter<Real>(tables, frame, [&](size_t, State from, auto emission) {
    Real sum = 0;
    ForEachMove<Real>(tables.successors, from,
                      [&](size_t, State to, double move) { sum += in[to] * move; });
    out[from] = sum * (emission * scale);
  });
}

template <class Real>
void SweepEdges(const ProbTables& tables, const SweepTask<Real>& task) {
  for (size_t step = 0; step < task.emissions.size(); ++step) {
    const size_t frame = task.Position(step);
    const Real* in = task.rows + task.Source(step) * tables.stride;
    Real* out = task.rows + task.Target(step) * tables.stride;
    double scale = 1;
    if constexpr (std::is_same_v<Real, double>) scale = task.Scale(step, {in, tables.states});
    std::fill_n(out, tables.states, Real(0));
    if (task.is_forward()) {
      StepForward(tables, task.emissions, frame, scale, in, out);
    } else {
      StepBackward(tables, task.emissions, frame, scale, in, out);
    }
  }
}

template <class Real>
void CountEdges(const ProbTables& tables, const CountTask<Real>& task) {
  for (size_t t = 0; t < task.emissions.size(); ++t) {
    const Real* forward = task.forward + t * tables.stride;
    const Real* backward = task.backward + t * tables.stride;
    const Real* next = backward + tables.stride;
    const double scale = std::is_same_v<Real, double> ? task.scales[t] : 1;
    task.emissions.template ForEachEmitter<Real>(
        tables, t, [&](size_t cell, State from, auto emission) {
          const auto posterior = static_cast<double>(forward[from] * backward[from]);
          if (task.symbols != nullptr) task.symbols[cell] += posterior;
          if (posterior == 0 || t >= task.moves) return;
          const Real leaving = forward[from] * (emission * scale);
          ForEachMove<Real>(tables.successors, from, [&](size_t edge, State to, double move) {
            task.transitions[edge] += static_cast<double>(leaving * move * next[to]);
          });
        });
  }
}

}  // namespace

void RunSweep(const ProbTables& tables, const SweepTask<double>& task) {
  if (!tables.is_dense) return SweepEdges(tables, task);
  RunDenseSweeps(tables, task.is_forward() ? &task : nullptr, task.is_forward() ? nullptr : &task);
}

void RunSweeps(const ProbTables& tables, const SweepTask<double>& forward,
               const SweepTask<double>& backward) {
  if (tables.is_dense) return RunDenseSweeps(tables, &forward, &backward);
  SweepEdges(tables, forward);
  SweepEdges(tables, backward);
}

void RunSweeps(const ProbTables& tables, const SweepTask<ExtendedFloat>& forward,
               const SweepTask<ExtendedFloat>& backward) {
  SweepEdges(tables, forward);
  SweepEdges(tables, backward);
}

void MatchScales(size_t stride, const SweepTask<ExtendedFloat>& /*forward*/,
                 const SweepTask<ExtendedFloat>& backward, ExtendedFloat factor) {
  for (ExtendedFloat& cell : std::span(backward.rows, (backward.emissions.size() + 1) * stride))
    cell = cell * factor;
}

void RunSweep(const ProbTables& tables, const SweepTask<ExtendedFloat>& task) {
  SweepEdges(tables, task);
}

void AddCounts(const ProbTables& tables, const CountTask<double>& task) {
  tables.is_dense ? AddDenseCounts(tables, task) : CountEdges(tables, task);
}

void AddCounts(const ProbTables& tables, const CountTask<ExtendedFloat>& task) {
  CountEdges(tables, task);
}

}  // namespace latent::hmm
