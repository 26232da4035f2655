#include "lib/simd/assignment.h"

namespace latent::simd {

// Each row in turn enters by a spare column, from which a shortest path leads to a free one.
std::vector<uint32_t> BestAssignment(std::span<const int64_t> gains, size_t size) {
  const size_t spare = size;
  const size_t nobody = size;
  std::vector<size_t> owners(size + 1, nobody);
  std::vector<int64_t> row_potentials(size);
  std::vector<int64_t> column_potentials(size + 1);
  for (size_t entering = 0; entering < size; ++entering) {
    std::vector<int64_t> slacks(size + 1, INT64_MAX);
    std::vector<size_t> reached_from(size);
    std::vector<bool> is_reached(size + 1);
    owners[spare] = entering;
    size_t column = spare;
    while (owners[column] != nobody) {
      is_reached[column] = true;
      const size_t row = owners[column];
      size_t nearest = spare;
      for (size_t other = 0; other < size; ++other) {
        if (is_reached[other]) continue;
        const int64_t slack =
            -gains[row * size + other] - row_potentials[row] - column_potentials[other];
        if (slack < slacks[other]) {
          slacks[other] = slack;
          reached_from[other] = column;
        }
        if (slacks[other] < slacks[nearest]) nearest = other;
      }
      const int64_t step = slacks[nearest];
      for (size_t other = 0; other <= size; ++other) {
        if (is_reached[other]) row_potentials[owners[other]] += step;
        (is_reached[other] ? column_potentials : slacks)[other] -= step;
      }
      column = nearest;
    }
    for (; column != spare; column = reached_from[column])
      owners[column] = owners[reached_from[column]];
  }
  std::vector<uint32_t> columns(size);
  for (size_t column = 0; column < size; ++column) columns[owners[column]] = column;
  return columns;
}

}  // namespace latent::simd
