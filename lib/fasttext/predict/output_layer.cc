#include "lib/fasttext/predict/output_layer.h"

#include <cmath>
#include <variant>

#include "lib/fasttext/score_kernels.h"

namespace latent::fasttext {

OutputRows::OutputRows(const formats::FastTextMatrix& matrix)
    : dim_(formats::ColumnsOf(matrix)), scales_(formats::RowsOf(matrix), 1.0F) {
  values_.resize(size() * dim_);
  if (const auto* dense = std::get_if<formats::DenseMatrix>(&matrix)) {
    dense->values.copy(reinterpret_cast<char*>(values_.data()), dense->values.size());
  } else {
    const auto& quantized = std::get<formats::QuantizedMatrix>(matrix);
    for (size_t row = 0; row < size(); ++row) {
      quantized.DecodeDirection(row, &values_[row * dim_]);
      scales_[row] = quantized.Norm(row);
    }
  }
  for (size_t row = 0; row < size(); ++row) {
    norms_.push_back(std::abs(scales_[row]) * std::sqrt(Dot((*this)[row], (*this)[row], dim_)));
  }
}

OutputRows OutputRows::Identity() const {
  OutputRows identity = *this;
  identity.dim_ = size();
  identity.scales_.assign(size(), 1);
  identity.values_.assign(size() * size(), 0);
  for (size_t row = 0; row < size(); ++row) identity.values_[row * size() + row] = 1;
  return identity;
}

std::unique_ptr<OutputLayer> MakeOutputLayer(const formats::FastTextModel& model,
                                             const OutputRows& rows) {
  return model.settings.loss == formats::Loss::kHierarchical ? MakeTreeLayer(model, rows)
                                                             : MakeFlatLayer(model, rows);
}

}  // namespace latent::fasttext
