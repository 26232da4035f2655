// The input matrix of a model, however it is stored, as something to sum rows of.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/row_kernels.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// Dense rows are read where they lie. Quantized rows are decoded once if they are few, and on
// every use if not; the sums are the same bits either way. Immutable, and shared between threads.
class InputRows {
 public:
  static constexpr size_t kDefaultDecodeLimit = 32 << 20;

  // The bytes behind `matrix` outlive this.
  explicit InputRows(const formats::FastTextMatrix& matrix,
                     size_t decode_limit = kDefaultDecodeLimit);

  size_t rows() const { return rows_; }
  size_t dim() const { return view_.dim; }

  void Read(uint32_t row, std::span<float> values) const;

  // See AddRows, SumRowLists and ProjectRows.
  void Add(std::span<const uint32_t> ids, float* sum) const;
  void Add(std::span<const uint32_t> ids, double* sum) const;
  void SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const;
  void Project(std::span<const uint32_t> ids, std::span<const float> weights,
               MutableRows products) const;

 private:
  // Calls kernel(view, ids), on a copy of these rows if they must be decoded first.
  template <class Kernel>
  void WithRows(std::span<const uint32_t> ids, const Kernel& kernel) const;

  size_t rows_;
  RowView view_;
  simd::AlignedArray<float> decoded_;
  std::optional<formats::QuantizedMatrix> undecoded_;
};

}  // namespace latent::fasttext
