#include "lib/hmm/chain.h"

#include <algorithm>
#include <numeric>

#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using Matrix = std::vector<formats::Distribution>;

double ShareOfPossibleCells(const Matrix& matrix) {
  double entries = 0;
  for (const formats::Distribution& row : matrix) entries += row.entries().size();
  return entries / matrix.size() / matrix[0].size();
}

// A step follows the edges of only those states that can emit its symbol.
bool IsDense(const formats::HmmParameters& model) {
  constexpr double kCellsPerEdge = 10;  // The vector kernels do about so many in the same time.
  const double share =
      ShareOfPossibleCells(model.transition) * ShareOfPossibleCells(model.emission);
  return share * kCellsPerEdge >= 1;
}

// for_each_cell(add) calls add(row, state, probability), in the order of states within any row.
template <class ForEachCell>
Chain::Table MakeTable(const Chain& chain, size_t rows, const ForEachCell& for_each_cell) {
  Chain::Table table;
  std::vector<size_t> next(rows, chain.is_dense ? chain.stride : 0);
  if (!chain.is_dense) for_each_cell([&](size_t row, State, double) { ++next[row]; });
  table.offsets.resize(rows + 1);
  std::partial_sum(next.begin(), next.end(), table.offsets.begin() + 1);
  std::copy_n(table.offsets.begin(), rows, next.begin());

  const size_t cells = table.offsets.back();
  constexpr size_t kFewCells = 1 << 20;  // Asking costs more than making so small a table.
  if (cells > kFewCells) parallel::RequireMemory(12.0 * cells, "the model");
  table.states.resize(cells);
  table.probabilities = simd::AlignedArray<double>(cells);
  for_each_cell([&](size_t row, State state, double probability) {
    const size_t cell = chain.is_dense ? table.offsets[row] + state : next[row]++;
    table.states[cell] = state;
    table.probabilities[cell] = probability;
  });
  return table;
}

// Calls visit(row, column, probability) for each cell that is not zero.
template <class Visit>
void ForEachEntry(const Matrix& matrix, const Visit& visit) {
  for (State row = 0; row < matrix.size(); ++row) {
    for (const auto& entry : matrix[row].entries()) visit(row, entry.index, entry.probability);
  }
}

}  // namespace

Chain::Chain(const formats::HmmParameters& parameters)
    : states(parameters.states.size()),
      is_dense(IsDense(parameters)),
      stride(is_dense && states > kMostUnpadded ? simd::RoundUp(states, 8) : states),
      start(states) {
  for (const auto& entry : parameters.start.entries()) start[entry.index] = entry.probability;
  successors =
      MakeTable(*this, stride, [&](const auto& add) { ForEachEntry(parameters.transition, add); });
  predecessors = MakeTable(*this, stride, [&](const auto& add) {
    ForEachEntry(parameters.transition, [&](State from, State to, double p) { add(to, from, p); });
  });
  const Symbol missing = parameters.symbols.size();
  emitters = MakeTable(*this, missing + 2, [&](const auto& add) {
    ForEachEntry(parameters.emission,
                 [&](State by, Symbol symbol, double p) { add(symbol, by, p); });
    for (State state = 0; state < states; ++state) add(missing, state, 1.0);
  });
}

}  // namespace latent::hmm
