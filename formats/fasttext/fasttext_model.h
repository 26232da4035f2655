// fastText's model file, .bin and .ftz, versions 11 and 12. docs/formats.md gives the layout.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/bytes.h"
#include "formats/provenance.h"

namespace latent::formats {

enum class Loss : int32_t { kHierarchical = 1, kNegativeSampling, kSoftmax, kOneVsAll };
enum class ModelKind : int32_t { kCbow = 1, kSkipgram, kSupervised };

// The settings that a model stores, named as its flags and in the order of the file, with the
// supervised defaults.
struct FastTextSettings {
  int32_t dim = 100;
  int32_t ws = 5;
  int32_t epoch = 5;
  int32_t min_count = 1;
  int32_t neg = 5;
  int32_t word_ngrams = 1;
  Loss loss = Loss::kSoftmax;
  ModelKind kind = ModelKind::kSupervised;
  int32_t bucket = 2000000;
  int32_t minn = 0;
  int32_t maxn = 0;
  int32_t lr_update_rate = 100;
  double t = 1e-4;

  bool has_ngrams() const { return maxn >= std::max(minn, 1) || word_ngrams > 1; }
  // fastText allocates the buckets even if a minn above maxn leaves them unused.
  bool has_buckets() const { return maxn > 0 || word_ngrams > 1; }
};

struct CountedToken {
  std::string_view text;
  int64_t count = 0;
};

// A hash bucket that survived pruning, and its row counted from the last word's.
struct KeptBucket {
  int32_t bucket;
  int32_t row;
};

// Floats are given as bytes throughout, because the file does not align them.
struct DenseMatrix {
  int64_t rows = 0;
  int64_t columns = 0;
  std::string_view values;
  // A matrix that is only to be written may make its values on the way, in place of holding them.
  std::function<void(const ByteSink& sink)> produce;
};

// Cuts a vector into slices, and codes each as one of 256 centroids.
struct ProductQuantizer {
  static constexpr int kCentroids = 256;

  int32_t dim = 0;
  int32_t slices = 0;
  int32_t slice_width = 0;
  int32_t last_slice_width = 0;
  std::string_view centroids;

  // Writes the `dim` floats that `slices` codes stand for.
  void Decode(const char* codes, float* vector) const;
};

struct QuantizedMatrix {
  int64_t rows = 0;
  int64_t columns = 0;
  std::string_view codes;
  ProductQuantizer quantizer;
  std::string_view norm_codes;  // One a row, if there is a norm quantizer.
  std::optional<ProductQuantizer> norm_quantizer;

  // A row is its direction times its norm.
  void DecodeDirection(size_t row, float* vector) const;
  float Norm(size_t row) const;
};

// A row of kInt8 is a float scale, then one signed multiple of it for each column.
enum class RowType : uint32_t { kFloat, kHalf, kInt8 };

constexpr size_t RowBytes(RowType type, size_t columns) {
  if (type == RowType::kInt8) return sizeof(float) + columns;
  return columns * (type == RowType::kHalf ? sizeof(uint16_t) : sizeof(float));
}

// Not fastText's: it is the input matrix of a compact model, and is stored beside the rest.
struct CompactMatrix {
  int64_t rows = 0;
  int64_t columns = 0;
  RowType type = RowType::kHalf;
  std::string_view values;
};

using FastTextMatrix = std::variant<DenseMatrix, QuantizedMatrix, CompactMatrix>;

inline size_t RowsOf(const FastTextMatrix& matrix) {
  return std::visit([](const auto& stored) { return stored.rows; }, matrix);
}
inline size_t ColumnsOf(const FastTextMatrix& matrix) {
  return std::visit([](const auto& stored) { return stored.columns; }, matrix);
}

// All the views point into bytes that must outlive the model.
struct FastTextModel {
  FastTextSettings settings;
  int64_t training_tokens = 0;
  std::vector<CountedToken> words;
  std::vector<CountedToken> labels;
  std::optional<std::vector<KeptBucket>> kept_buckets;  // Present if the model is pruned.
  FastTextMatrix input;
  FastTextMatrix output;
  std::optional<Provenance> provenance;  // Only a compact model stores it.

  // What the rows of the output matrix stand for.
  const std::vector<CountedToken>& targets() const {
    return settings.kind == ModelKind::kSupervised ? labels : words;
  }
};

// Throws a FormatError if `head`, the start of a file, is that of something which is mistaken for a
// model: word vectors, or fastText's layout from before it had a magic number.
void RefuseLookalikes(std::string_view head);

// Checks every size and shape, so that no row or code of the result points outside `bytes`.
// If `input` is given, the bytes lack an input matrix, and it gets its shape from them.
FastTextModel ParseFastTextModel(std::string_view bytes,
                                 std::optional<CompactMatrix> input = std::nullopt);

// Writes version 12, leaving out a CompactMatrix.
void WriteFastTextModel(const FastTextModel& model, const ByteSink& sink);

}  // namespace latent::formats
