// Sums and updates of matrix rows. Unless its comment says otherwise, each is bit-exact: every
// component is computed with one rounding per operation in the order given, on every SIMD target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "formats/fasttext/fasttext_model.h"

namespace latent::fasttext {

// Rows that are only read. They need no alignment.
struct RowView {
  const char* data = nullptr;
  size_t stride = 0;  // Bytes from one row to the next.
  size_t dim = 0;
  formats::RowType type = formats::RowType::kFloat;

  const float* Floats(size_t row) const {
    return reinterpret_cast<const float*>(data + row * stride);
  }
};

// Rows of floats, one straight after another.
struct MutableRows {
  float* data = nullptr;
  size_t dim = 0;

  float* operator[](size_t row) const { return data + row * dim; }
  RowView view() const { return {reinterpret_cast<const char*>(data), dim * sizeof(float), dim}; }
};

// sum += rows[id], for each id.
void AddRows(const RowView& rows, std::span<const uint32_t> ids, float* sum);
void AddRows(const RowView& rows, std::span<const uint32_t> ids, double* sum);

// Short lists of rows, one after another.
struct RowLists {
  std::span<const uint32_t> ids;
  std::span<const uint32_t> ends;  // Of each list in `ids`.
};

// Writes the sum of each list to the front of sums[list], and to magnitudes[list] a bound on the
// total of its rows' Euclidean norms. Multiply-adds may be fused, but a list's results do not
// depend on the others. Prefetching runs on from one list to the next.
void SumRowLists(const RowView& rows, const RowLists& lists, MutableRows sums, float* magnitudes);

// Writes to products[i] the Euclidean norm of rows[ids[i]], and then its dot product with each of
// the vectors that `weights` holds one after another. Those are summed in the quickest order.
void ProjectRows(const RowView& rows, std::span<const uint32_t> ids, std::span<const float> weights,
                 MutableRows products);

// rows[id] += addend, for each id.
void AddToRows(const float* addend, std::span<const uint32_t> ids, MutableRows rows);

// gradient += rate * rows[id], then rows[id] += rate * hidden, for each id and its rate.
void StepRows(std::span<const uint32_t> ids, const float* rates, const float* hidden,
              MutableRows rows, float* gradient);

// values *= factor.
void Scale(std::span<float> values, float factor);

}  // namespace latent::fasttext
