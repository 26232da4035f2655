// Our own file for a fastText model whose input rows are 16-bit floats or 8-bit integers.
// docs/formats.md gives the layout.
#pragma once

#include <span>
#include <string_view>

#include "formats/bytes.h"
#include "formats/fasttext/fasttext_model.h"

namespace latent::formats {

// Writes RowBytes(type, values.size()) bytes, rounding to nearest. Returns false if a value
// is not finite or does not fit.
bool EncodeCompactRow(RowType type, std::span<const float> values, char* row);

// The input matrix of `model` is a CompactMatrix.
void WriteCompactModel(const FastTextModel& model, const ByteSink& sink);

// Checks every checksum, and so reads all the rows.
FastTextModel ParseCompactModel(std::string_view bytes);

}  // namespace latent::formats
