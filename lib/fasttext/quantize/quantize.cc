#include "lib/fasttext/quantize/quantize.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <unordered_map>

#include "lib/data/data_error.h"
#include "lib/fasttext/quantize/product_quantizer.h"
#include "lib/fasttext/token.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext {
namespace {

constexpr size_t kCentroids = formats::ProductQuantizer::kCentroids;
constexpr size_t kOutputSliceWidth = 2;

void ReadValues(const formats::DenseMatrix& matrix, size_t row, size_t first,
                std::span<float> values) {
  std::memcpy(values.data(), &matrix.values[(row * matrix.columns + first) * sizeof(float)],
              values.size_bytes());
}

std::vector<float> RowNorms(const Model& model, const formats::DenseMatrix& matrix) {
  std::vector<float> norms(matrix.rows);
  std::vector<float> values(matrix.columns);
  for (size_t row = 0; row < norms.size(); ++row) {
    ReadValues(matrix, row, 0, values);
    double sum = 0;
    for (const float value : values) sum += value * value;
    if (!std::isfinite(sum)) throw data::DataError(model.name(), "damaged: a weight is not finite");
    norms[row] = static_cast<float>(std::sqrt(sum));
  }
  return norms;
}

// The end of a line first, and then by falling norm. Equal norms are left to std::sort, as they are
// in fastText.
std::vector<uint32_t> RowsByImportance(const Model& model) {
  const std::vector<formats::CountedToken>& words = model.parts().words;
  std::vector<float> norms = RowNorms(model, std::get<formats::DenseMatrix>(model.parts().input));
  for (size_t word = 0; word < words.size(); ++word) {
    if (words[word].text == kEndOfLine) norms[word] = INFINITY;
  }
  std::vector<uint32_t> rows(norms.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [&](uint32_t a, uint32_t b) { return norms[a] > norms[b]; });
  return rows;
}

// How many of these rows a file of options.max_bytes has room for.
size_t RowsThatFit(const formats::FastTextModel& model, std::span<const uint32_t> rows,
                   const QuantizeOptions& options) {
  constexpr size_t kHeaderBytes = 256;  // All the headers together, with some to spare.
  constexpr size_t kEntryBytes = 10;    // Beside a token's text.
  const size_t dim = model.settings.dim;
  const size_t norm_bytes = options.qnorm ? 1 : 0;
  const size_t quantizer_bytes = (dim + norm_bytes) * kCentroids * sizeof(float);
  const auto code_bytes = [&](size_t width) { return simd::DivideUp(dim, width) + norm_bytes; };

  size_t bytes = kHeaderBytes + quantizer_bytes * (options.qout ? 2 : 1);
  for (const formats::CountedToken& label : model.labels) {
    bytes += label.text.size() + kEntryBytes +
             (options.qout ? code_bytes(kOutputSliceWidth) : dim * sizeof(float));
  }
  size_t count = 0;
  for (const uint32_t row : rows) {
    bytes += code_bytes(options.dsub) + (row < model.words.size()
                                             ? model.words[row].text.size() + kEntryBytes
                                             : sizeof(formats::KeptBucket));
    if (bytes > options.max_bytes) break;
    ++count;
  }
  return count;
}

// Kept words come first, in their old order, and kept buckets follow in the given one.
void KeepRows(Model& model, std::span<uint32_t> rows) {
  formats::FastTextModel& parts = model.parts();
  const size_t old_words = parts.words.size();
  const auto first_bucket = std::stable_partition(rows.begin(), rows.end(),
                                                  [&](uint32_t row) { return row < old_words; });
  std::sort(rows.begin(), first_bucket);

  std::vector<formats::CountedToken> words;
  std::unordered_map<int32_t, int32_t> buckets;  // fastText writes them in this container's order.
  const auto old = std::get<formats::DenseMatrix>(parts.input);
  const size_t row_bytes = old.columns * sizeof(float);
  std::string& values = model.Keep(std::string());
  values.reserve(rows.size() * row_bytes);
  for (const uint32_t row : rows) {
    values += old.values.substr(row * row_bytes, row_bytes);
    if (row < old_words) {
      words.push_back(parts.words[row]);
    } else {
      buckets.emplace(row - old_words, buckets.size());
    }
  }
  parts.words = words;
  parts.kept_buckets.emplace();
  for (const auto& [bucket, row] : buckets) parts.kept_buckets->push_back({bucket, row});
  parts.input = formats::DenseMatrix{static_cast<int64_t>(rows.size()), old.columns, values};
}

void RequireRows(size_t rows, std::string_view what, const char* remedy = "") {
  if (rows >= kCentroids) return;
  throw formats::JobError(
      fmt::format("quantizing needs at least {} rows, and {} has {}", kCentroids, what, rows),
      remedy);
}

void QuantizeMatrix(Model& model, formats::FastTextMatrix& matrix, size_t slice_width,
                    const QuantizeOptions& options, data::Context& context) {
  const auto dense = std::get<formats::DenseMatrix>(matrix);
  const std::vector<float> norms = RowNorms(model, dense);
  const auto read = [&](size_t row, size_t first, std::span<float> values) {
    ReadValues(dense, row, first, values);
    if (!options.qnorm || norms[row] == 0) return;
    for (float& value : values) value /= norms[row];
  };
  const auto advance = [&](size_t done, size_t slices) {
    context.observer().Advance({"quantizing", done, "slices", static_cast<double>(done) / slices});
  };
  parallel::ThreadPool& pool = context.pool();
  const Codebook& book = model.Keep(LearnCodebook(
      {norms.size(), static_cast<size_t>(dense.columns), read}, slice_width, pool, advance));
  if (book.codes.size() > INT32_MAX)
    throw formats::JobError("the codes pass the 2 GiB that a .ftz can hold",
                            "raise -dsub or set -cutoff");

  formats::QuantizedMatrix quantized{dense.rows, dense.columns, book.codes, book.quantizer()};
  if (options.qnorm) {
    const auto read_norm = [&](size_t row, size_t /*first*/, std::span<float> values) {
      values[0] = norms[row];
    };
    const Codebook& norm_book =
        model.Keep(LearnCodebook({norms.size(), 1, read_norm}, 1, pool, [](size_t, size_t) {}));
    quantized.norm_codes = norm_book.codes;
    quantized.norm_quantizer = norm_book.quantizer();
  }
  matrix = quantized;
}

}  // namespace

Model Quantize(Model model, const QuantizeOptions& options, data::Context& context) {
  if (model.parts().settings.kind != formats::ModelKind::kSupervised) {
    throw data::DataError(model.name(), "this model holds word vectors; it is not a classifier",
                          "only --rows can shrink it");
  }
  if (std::holds_alternative<formats::CompactMatrix>(model.RequireClassifier().input)) {
    throw data::DataError(model.name(),
                          "this is a compact model; quantize the .bin that it was made from");
  }
  if (std::holds_alternative<formats::QuantizedMatrix>(model.parts().input)) {
    throw data::DataError(model.name(), "this model is quantized already");
  }
  model.Populate();
  const size_t all_rows = formats::RowsOf(model.parts().input);
  RequireRows(all_rows, "the input matrix");
  if (options.qout)
    RequireRows(model.parts().labels.size(), "the output matrix", "leave -qout out");

  if (options.max_bytes > 0 || options.cutoff > 0) {
    std::vector<uint32_t> rows = RowsByImportance(model);
    const size_t kept =
        options.max_bytes > 0 ? RowsThatFit(model.parts(), rows, options) : options.cutoff;
    RequireRows(kept, "the pruned matrix");
    if (kept < all_rows) {
      KeepRows(model, std::span(rows).first(kept));
      if (options.retrain) model = options.retrain(model);
    }
  }
  QuantizeMatrix(model, model.parts().input, options.dsub, options, context);
  if (options.qout)
    QuantizeMatrix(model, model.parts().output, kOutputSliceWidth, options, context);
  return model;
}

}  // namespace latent::fasttext
