#include "lib/hmm/forward_backward/prob_tables.h"

#include <algorithm>
#include <numeric>

#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using Matrix = std::vector<formats::Distribution>;

double ShareOfEntries(const Matrix& matrix) {
  if (matrix.empty()) return 1;
  double entries = 0;
  for (const formats::Distribution& row : matrix) entries += row.entries().size();
  return entries / matrix.size() / matrix[0].size();
}

// A step follows the edges of only those states that can emit its symbol.
bool IsDense(const formats::HmmParameters& model) {
  constexpr double kCellsPerEdge = 10;  // The vector kernels do about so many in the same time.
  const double share = ShareOfEntries(model.transition) * ShareOfEntries(model.emission);
  return share * kCellsPerEdge >= 1;
}

// Calls visit(row, column, probability) for each cell that is not zero.
template <class Visit>
void ForEachEntry(const Matrix& matrix, const Visit& visit) {
  for (State row = 0; row < matrix.size(); ++row) {
    for (const auto& entry : matrix[row].entries()) visit(row, entry.index, entry.probability);
  }
}

void Allocate(const std::vector<size_t>& row_sizes, ProbTables::Table& table) {
  table.offsets.resize(row_sizes.size() + 1);
  std::partial_sum(row_sizes.begin(), row_sizes.end(), table.offsets.begin() + 1);
  const size_t cells = table.offsets.back();
  parallel::RequireMemory(12.0 * cells, "the model");
  table.states.resize(cells);
  table.probabilities = simd::AlignedArray<double>(cells);
}

// for_each_cell(add) calls add(row, state, probability), in the order of states within any row.
// The first call makes room.
template <class ForEachCell>
void Fill(const ProbTables& tables, size_t rows, const ForEachCell& for_each_cell,
          ProbTables::Table& table) {
  if (table.offsets.empty()) {
    std::vector<size_t> sizes(rows, tables.is_dense ? tables.stride : 0);
    if (!tables.is_dense) for_each_cell([&](size_t row, State, double) { ++sizes[row]; });
    Allocate(sizes, table);
  }
  std::ranges::fill(table.probabilities, 0);
  std::vector<size_t> next = table.offsets;
  for_each_cell([&](size_t row, State state, double probability) {
    const size_t cell = tables.is_dense ? table.offsets[row] + state : next[row]++;
    table.states[cell] = state;
    table.probabilities[cell] = probability;
  });
}

void EvaluateCodebook(ProbTables& tables) {
  const size_t rows = tables.codebook.size();
  // A tile writes whole vectors of rows.
  if (tables.emitters.offsets.empty())
    Allocate(std::vector(rows + Tile::kLanes, tables.stride), tables.emitters);
  tables.scalings.clear();
  Tile tile;
  for (size_t row = 0; row < rows; ++row) {
    tile.Load(*tables.density, tables.codebook.subspan(row, 1));
    tile.Evaluate(*tables.density);
    tables.scalings.push_back(
        WriteProbabilities(tile, tables.states, ProbTables::kCut, tables.stride,
                           &tables.emitters.probabilities[row * tables.stride]));
  }
}

}  // namespace

ProbTables::ProbTables(const formats::HmmParameters& parameters, Frames rows)
    : states(parameters.states.size()),
      is_dense(IsDense(parameters)),
      stride(is_dense ? RowLength(states) : states),
      codebook(rows) {
  Update(parameters);
}

size_t ProbTables::BytesNeeded(const formats::HmmParameters& parameters) {
  const double states = RowLength(parameters.states.size());
  const double symbols = parameters.symbols.size() + 2;
  const double cells = IsDense(parameters)
                           ? states * (2 * states + symbols)
                           : states * (1 + states * ShareOfEntries(parameters.transition) +
                                       symbols * ShareOfEntries(parameters.emission));
  return cells * (sizeof(State) + sizeof(double)) + (states + symbols) * 4 * sizeof(size_t) +
         (parameters.density ? DensityTables::BytesNeeded(*parameters.density) : 0);
}

void ProbTables::Update(const formats::HmmParameters& parameters) {
  start.assign(states, 0);
  for (const auto& entry : parameters.start.entries()) start[entry.index] = entry.probability;

  const Symbol missing = parameters.symbols.size();
  const auto moves = [&](const auto& add) { ForEachEntry(parameters.transition, add); };
  const auto moves_back = [&](const auto& add) {
    moves([&](State from, State to, double p) { add(to, from, p); });
  };
  const auto emissions = [&](const auto& add) {
    ForEachEntry(parameters.emission,
                 [&](State by, Symbol symbol, double p) { add(symbol, by, p); });
    for (State state = 0; state < states; ++state) add(missing, state, 1.0);
  };
  Fill(*this, stride, moves, successors);
  if (is_dense) Fill(*this, stride, moves_back, predecessors);
  if (codebook.empty()) Fill(*this, missing + 2, emissions, emitters);
  if (!parameters.density) return;
  density = std::make_unique<DensityTables>(*parameters.density, states);
  size_t likely_moves = 0;
  moves([&](State, State, double p) { likely_moves += p >= kMixing ? 1 : 0; });
  mixes = likely_moves == states * states;
  if (!codebook.empty()) EvaluateCodebook(*this);
}

}  // namespace latent::hmm
