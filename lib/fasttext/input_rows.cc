#include "lib/fasttext/input_rows.h"

#include <algorithm>
#include <variant>
#include <vector>

namespace latent::fasttext {
namespace {

void DecodeRow(const formats::QuantizedMatrix& matrix, size_t row, std::span<float> values) {
  matrix.DecodeDirection(row, values.data());
  if (matrix.norm_quantizer) Scale(values, matrix.Norm(row));
}

}  // namespace

InputRows::InputRows(const formats::FastTextMatrix& matrix, size_t decode_limit)
    : rows_(formats::RowsOf(matrix)) {
  view_.dim = formats::ColumnsOf(matrix);
  view_.stride = dim() * sizeof(float);
  if (const auto* dense = std::get_if<formats::DenseMatrix>(&matrix)) {
    view_.data = dense->values.data();
    return;
  }
  if (const auto* compact = std::get_if<formats::CompactMatrix>(&matrix)) {
    view_ = {compact->values.data(), formats::RowBytes(compact->type, dim()), dim(), compact->type};
    return;
  }
  const auto& quantized = std::get<formats::QuantizedMatrix>(matrix);
  if (rows_ * view_.stride > decode_limit) {
    undecoded_ = quantized;
    return;
  }
  decoded_ = simd::AlignedArray<float>(rows_ * dim());
  for (size_t row = 0; row < rows_; ++row)
    DecodeRow(quantized, row, {&decoded_[row * dim()], dim()});
  view_ = MutableRows{decoded_.data(), dim()}.view();
}

void InputRows::Read(uint32_t row, std::span<float> values) const {
  std::fill(values.begin(), values.end(), 0.0F);
  Add({&row, 1}, values.data());
}

void InputRows::Add(std::span<const uint32_t> ids, float* sum) const {
  const size_t end = ids.size();
  AddLists(ids, {&end, 1}, {sum, dim()});
}

void InputRows::AddLists(std::span<const uint32_t> ids, std::span<const size_t> ends,
                         MutableRows sums) const {
  if (!undecoded_) return AddRowLists(view_, ids, ends, sums);
  constexpr size_t kAhead = 4;
  std::vector<float> row(dim());
  for (uint32_t list = 0, i = 0; list < ends.size(); ++list) {
    for (; i < ends[list]; ++i) {
      const size_t later = ids[std::min(i + kAhead, ids.size() - 1)];
      __builtin_prefetch(&undecoded_->codes[later * undecoded_->quantizer.slices]);
      DecodeRow(*undecoded_, ids[i], row);
      const uint32_t only_sum = 0;
      AddToRows(row.data(), {&only_sum, 1}, {sums[list], dim()});
    }
  }
}

}  // namespace latent::fasttext
