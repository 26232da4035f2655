#include <algorithm>
#include <vector>

#include "formats/fasttext/compact_model.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/quantize/quantize.h"
#include "lib/parallel/resources.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext {

Model Compact(Model model, formats::RowType type, data::Context& context) {
  constexpr size_t kRowsPerTask = 4096;
  model.Populate();
  const InputRows input(model.parts().input);
  const size_t row_bytes = formats::RowBytes(type, input.dim());
  parallel::RequireMemory(static_cast<double>(input.rows()) * row_bytes, "the new rows");
  auto& rows = model.Keep(simd::AlignedArray<char>(input.rows() * row_bytes));

  context.pool().For(simd::DivideUp(input.rows(), kRowsPerTask), [&](size_t task, int /*worker*/) {
    std::vector<float> values(input.dim());
    const size_t end = std::min((task + 1) * kRowsPerTask, input.rows());
    for (size_t row = task * kRowsPerTask; row < end; ++row) {
      input.Read(row, values);
      if (!formats::EncodeCompactRow(type, values, &rows[row * row_bytes])) {
        throw data::DataError(model.name(), "it holds a weight that is NaN or beyond 65504");
      }
    }
  });

  model.parts().provenance = {
      .flags = type == formats::RowType::kHalf ? "--rows f16" : "--rows int8",
      .parent = model.file_bytes().empty() ? "" : formats::HexChecksum(model.file_bytes())};
  model.parts().input = formats::CompactMatrix{static_cast<int64_t>(input.rows()),
                                               static_cast<int64_t>(input.dim()),
                                               type,
                                               {rows.data(), rows.size()}};
  return model;
}

}  // namespace latent::fasttext
