#include "lib/fasttext/input_rows.h"

#include <algorithm>
#include <memory>
#include <numeric>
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

template <class Kernel>
void InputRows::WithRows(std::span<const uint32_t> ids, const Kernel& kernel) const {
  if (!undecoded_) return kernel(view_, ids);
  constexpr size_t kAhead = 4;
  const auto values = std::make_unique_for_overwrite<float[]>(ids.size() * dim());
  const MutableRows decoded{values.get(), dim()};
  for (size_t i = 0; i < ids.size(); ++i) {
    const size_t later = ids[std::min(i + kAhead, ids.size() - 1)];
    __builtin_prefetch(&undecoded_->codes[later * undecoded_->quantizer.slices]);
    DecodeRow(*undecoded_, ids[i], {decoded[i], dim()});
  }
  std::vector<uint32_t> in_order(ids.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  kernel(decoded.view(), in_order);
}

void InputRows::Add(std::span<const uint32_t> ids, float* sum) const {
  WithRows(ids, [&](const RowView& rows, const auto& own) { AddRows(rows, own, sum); });
}

void InputRows::Add(std::span<const uint32_t> ids, double* sum) const {
  WithRows(ids, [&](const RowView& rows, const auto& own) { AddRows(rows, own, sum); });
}

void InputRows::SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const {
  WithRows(lists.ids, [&](const RowView& rows, const auto& own) {
    SumRowLists(rows, {own, lists.ends}, sums, magnitudes);
  });
}

void InputRows::Project(std::span<const uint32_t> ids, std::span<const float> weights,
                        MutableRows products) const {
  WithRows(ids, [&](const RowView& rows, const auto& own) {
    ProjectRows(rows, own, weights, products);
  });
}

}  // namespace latent::fasttext
