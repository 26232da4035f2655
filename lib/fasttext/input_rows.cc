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

// Adds quantized rows, decoding a row again only if it differs from the one before.
class RowDecoder {
 public:
  explicit RowDecoder(const formats::QuantizedMatrix& matrix)
      : matrix_(matrix), values_(matrix.columns) {}

  void Prefetch(uint32_t row) const {
    __builtin_prefetch(&matrix_.codes[size_t{row} * matrix_.quantizer.slices]);
  }

  void Add(uint32_t row, float* sum) {
    if (row_ != row) DecodeRow(matrix_, row, values_);
    row_ = row;
    const uint32_t only_row = 0;
    AddToRows(values_.data(), {&only_row, 1}, {sum, values_.size()});
  }

 private:
  const formats::QuantizedMatrix& matrix_;
  std::vector<float> values_;
  uint32_t row_ = UINT32_MAX;
};

constexpr size_t kRowsAhead = 4;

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
  if (!undecoded_) return AddRows(view_, ids, sum);
  RowDecoder decoder(*undecoded_);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i + kRowsAhead < ids.size()) decoder.Prefetch(ids[i + kRowsAhead]);
    decoder.Add(ids[i], sum);
  }
}

void InputRows::Scatter(std::span<const RowUse> uses, MutableRows sums) const {
  if (!undecoded_) return ScatterRows(view_, uses, sums);
  RowDecoder decoder(*undecoded_);
  for (size_t i = 0; i < uses.size(); ++i) {
    if (i + kRowsAhead < uses.size()) decoder.Prefetch(uses[i + kRowsAhead].row);
    decoder.Add(uses[i].row, sums[uses[i].target]);
  }
}

}  // namespace latent::fasttext
