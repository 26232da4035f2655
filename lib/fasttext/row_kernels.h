// Sums and updates of matrix rows. All are bit-exact: every component is computed with one
// rounding per operation in the order given, on every SIMD target.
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

// AddRows for many short lists, which `ids` holds one after another: the rows of the list that ends
// at ends[i] are added to the front of sums[i]. Prefetching runs on from one list to the next.
void AddRowLists(const RowView& rows, std::span<const uint32_t> ids, std::span<const size_t> ends,
                 MutableRows sums);

// rows[id] += addend, for each id.
void AddToRows(const float* addend, std::span<const uint32_t> ids, MutableRows rows);

// gradient += rate * rows[id], then rows[id] += rate * hidden, for each id and its rate.
void StepRows(std::span<const uint32_t> ids, const float* rates, const float* hidden,
              MutableRows rows, float* gradient);

// values *= factor.
void Scale(std::span<float> values, float factor);

float LargestMagnitude(std::span<const float> values);

}  // namespace latent::fasttext
