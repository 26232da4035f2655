// The kernels that follow edges. They serve sparse chains, and any chain in Weights.

#include "lib/hmm/forward_backward/sum_kernels.h"

#include <algorithm>
#include <type_traits>

namespace latent::hmm {
namespace {

// Calls visit(cell, state, probability) for each cell of the row that is not zero.
template <class Visit>
void ForEachCell(const ProbTables::Table& table, size_t row, const Visit& visit) {
  for (size_t cell = table.offsets[row], end = table.offsets[row + 1]; cell < end; ++cell) {
    const double probability = table.probabilities[cell];
    if (probability != 0) visit(cell, table.states[cell], probability);
  }
}

template <class Real>
void StepForward(const ProbTables& chain, Symbol symbol, double scale, const Real* in, Real* out) {
  ForEachCell(chain.emitters, symbol, [&](size_t, State from, double emission) {
    if (in[from] == 0) return;
    const Real leaving = in[from] * (emission * scale);
    ForEachCell(chain.successors, from,
                [&](size_t, State to, double move) { out[to] += leaving * move; });
  });
}

template <class Real>
void StepBackward(const ProbTables& chain, Symbol symbol, double scale, const Real* in, Real* out) {
  ForEachCell(chain.emitters, symbol, [&](size_t, State from, double emission) {
    Real sum = 0;
    ForEachCell(chain.successors, from,
                [&](size_t, State to, double move) { sum += in[to] * move; });
    out[from] = sum * (emission * scale);
  });
}

template <class Real>
void SweepEdges(const ProbTables& chain, const SweepTask<Real>& task) {
  for (size_t step = 0; step < task.symbols.size(); ++step) {
    const Symbol symbol = task.symbols[task.Position(step)];
    const Real* in = task.rows + task.Source(step) * chain.stride;
    Real* out = task.rows + task.Target(step) * chain.stride;
    double scale = 1;
    if constexpr (std::is_same_v<Real, double>) scale = task.Scale(step, {in, chain.states});
    std::fill_n(out, chain.states, Real(0));
    if (task.is_forward()) {
      StepForward(chain, symbol, scale, in, out);
    } else {
      StepBackward(chain, symbol, scale, in, out);
    }
  }
}

template <class Real>
void CountEdges(const ProbTables& chain, const CountTask<Real>& task) {
  for (size_t t = 0; t < task.symbols.size(); ++t) {
    const Real* forward = task.forward + t * chain.stride;
    const Real* backward = task.backward + t * chain.stride;
    const Real* next = backward + chain.stride;
    const double scale = std::is_same_v<Real, double> ? task.scales[t] : 1;
    ForEachCell(chain.emitters, task.symbols[t], [&](size_t cell, State from, double emission) {
      const auto posterior = static_cast<double>(forward[from] * backward[from]);
      task.emissions[cell] += posterior;
      if (posterior == 0 || t >= task.moves) return;
      const Real leaving = forward[from] * (emission * scale);
      ForEachCell(chain.successors, from, [&](size_t edge, State to, double move) {
        task.transitions[edge] += static_cast<double>(leaving * move * next[to]);
      });
    });
  }
}

}  // namespace

void RunSweep(const ProbTables& chain, const SweepTask<double>& task) {
  chain.is_dense ? RunDenseSweep(chain, task) : SweepEdges(chain, task);
}

void RunSweep(const ProbTables& chain, const SweepTask<ExtendedFloat>& task) {
  SweepEdges(chain, task);
}

void AddCounts(const ProbTables& chain, const CountTask<double>& task) {
  chain.is_dense ? AddDenseCounts(chain, task) : CountEdges(chain, task);
}

void AddCounts(const ProbTables& chain, const CountTask<ExtendedFloat>& task) {
  CountEdges(chain, task);
}

}  // namespace latent::hmm
