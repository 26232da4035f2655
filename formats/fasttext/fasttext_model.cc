#include "formats/fasttext/fasttext_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "formats/fasttext/word_vectors.h"
#include "formats/file_kind.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr int32_t kOldestVersion = 11;
constexpr int32_t kNewestVersion = 12;
constexpr int64_t kNotPruned = -1;
enum class TokenKind : int8_t { kWord, kLabel };

static_assert(sizeof(FastTextSettings) == 56, "it is read and written as one field");

void Check(bool holds, std::string_view problem) {
  if (!holds) throw FormatError(fmt::format("damaged: {}", problem));
}

bool IsKnown(Loss loss) { return loss >= Loss::kHierarchical && loss <= Loss::kOneVsAll; }
bool IsKnown(ModelKind kind) { return kind >= ModelKind::kCbow && kind <= ModelKind::kSupervised; }

bool ReadFlag(ByteReader& reader, std::string_view what) {
  const auto flag = reader.Field<uint8_t>(what);
  Check(flag <= 1, fmt::format("{} has a bad flag", what));
  return flag == 1;
}

FastTextSettings ReadSettings(ByteReader& reader) {
  const auto version = reader.Field<int32_t>("its header");
  if (version < kOldestVersion || version > kNewestVersion) {
    throw FormatError(fmt::format("fastText format version {} is not supported, only {} and {}",
                                  version, kOldestVersion, kNewestVersion));
  }
  auto settings = reader.Field<FastTextSettings>("its header");
  // Supervised models of version 11 were trained without character n-grams, whatever they say.
  if (version == kOldestVersion && settings.kind == ModelKind::kSupervised) settings.maxn = 0;

  Check(settings.dim >= 1, fmt::format("the dimension is {}", settings.dim));
  Check(IsKnown(settings.loss), "unknown loss");
  Check(IsKnown(settings.kind), "unknown kind of model");
  Check(settings.minn >= 0 && settings.maxn >= 0 && settings.bucket >= 0, "a setting is negative");
  Check(settings.bucket > 0 || !settings.has_ngrams(), "it has n-grams but no buckets");
  RequireWithinLimit(settings.dim, "dimensions", kMaxDimensions);
  RequireWithinLimit(settings.bucket, "buckets", kMaxBuckets);
  RequireWithinLimit(settings.maxn, "characters in an n-gram", kMaxNgramLength);
  RequireWithinLimit(std::max(settings.word_ngrams, 0), "words in an n-gram", kMaxNgramLength);
  return settings;
}

std::vector<CountedToken> ReadTokens(ByteReader& reader, int32_t count, TokenKind kind) {
  constexpr size_t kMinEntry = 1 + sizeof(int64_t) + sizeof(TokenKind);
  constexpr int64_t kMaxOccurrences = 1e15;  // Beyond this fastText builds no valid tree.
  ByteReader(reader).Take(count, kMinEntry, "the vocabulary");

  std::vector<CountedToken> tokens(count);
  int64_t total = 0;
  for (CountedToken& token : tokens) {
    token.text = reader.TakeUntilNul("the vocabulary");
    token.count = reader.Field<int64_t>("the vocabulary");
    Check(reader.Field<TokenKind>("the vocabulary") == kind, "words and labels are mixed up");
    Check(token.count > 0 && token.count < kMaxOccurrences - total, "a token has a bad count");
    total += token.count;
  }
  return tokens;
}

std::vector<KeptBucket> ReadKeptBuckets(ByteReader& reader, int64_t count, int32_t buckets) {
  ByteReader pairs(reader.Take(count, sizeof(KeptBucket), "the pruning table"));
  std::vector<KeptBucket> kept(count);
  for (KeptBucket& pair : kept) {
    pair = pairs.Field<KeptBucket>("the pruning table");
    Check(pair.bucket >= 0 && pair.bucket < buckets && pair.row >= 0 && pair.row < count,
          "the pruning table points outside the model");
  }
  return kept;
}

ProductQuantizer ReadQuantizer(ByteReader& reader, int64_t dim, std::string_view what) {
  ProductQuantizer quantizer;
  quantizer.dim = reader.Field<int32_t>(what);
  quantizer.slices = reader.Field<int32_t>(what);
  quantizer.slice_width = reader.Field<int32_t>(what);
  quantizer.last_slice_width = reader.Field<int32_t>(what);
  Check(
      quantizer.dim == dim && quantizer.slices >= 1 && quantizer.last_slice_width >= 1 &&
          quantizer.last_slice_width <= quantizer.slice_width &&
          int64_t{quantizer.slices - 1} * quantizer.slice_width + quantizer.last_slice_width == dim,
      fmt::format("{} has a bad quantizer", what));
  quantizer.centroids = reader.Take(dim * ProductQuantizer::kCentroids, sizeof(float), what);
  return quantizer;
}

FastTextMatrix ReadMatrix(ByteReader& reader, bool quantized, int64_t rows, int64_t columns,
                          std::string_view what) {
  const bool has_norms = quantized && ReadFlag(reader, what);
  const auto stored_rows = reader.Field<int64_t>(what);
  const auto stored_columns = reader.Field<int64_t>(what);
  Check(stored_rows == rows && stored_columns == columns,
        fmt::format("{} is {} by {}, not {} by {}", what, stored_rows, stored_columns, rows,
                    columns));
  if (!quantized)
    return DenseMatrix{rows, columns, reader.Take(rows * columns, sizeof(float), what)};

  QuantizedMatrix matrix{rows, columns};
  matrix.codes = reader.Take(reader.Field<uint32_t>(what), 1, what);
  matrix.quantizer = ReadQuantizer(reader, columns, what);
  Check(matrix.codes.size() == static_cast<size_t>(rows * matrix.quantizer.slices),
        fmt::format("{} has the wrong number of codes", what));
  if (has_norms) {
    matrix.norm_codes = reader.Take(rows, 1, what);
    matrix.norm_quantizer = ReadQuantizer(reader, 1, what);
  }
  return matrix;
}

template <class... Fields>
void WriteFields(const ByteSink& sink, Fields... fields) {
  std::string bytes;
  (AppendField(bytes, fields), ...);
  sink(bytes);
}

void WriteTokens(const std::vector<CountedToken>& tokens, TokenKind kind, const ByteSink& sink) {
  for (const CountedToken& token : tokens) {
    sink(token.text);
    WriteFields(sink, '\0', token.count, kind);
  }
}

void WriteQuantizer(const ProductQuantizer& quantizer, const ByteSink& sink) {
  WriteFields(sink, quantizer.dim, quantizer.slices, quantizer.slice_width,
              quantizer.last_slice_width);
  sink(quantizer.centroids);
}

void WriteMatrix(const FastTextMatrix& matrix, const ByteSink& sink) {
  if (std::holds_alternative<CompactMatrix>(matrix)) return;
  if (const auto* dense = std::get_if<DenseMatrix>(&matrix)) {
    WriteFields(sink, false, dense->rows, dense->columns);
    dense->produce ? dense->produce(sink) : sink(dense->values);
    return;
  }
  const auto& quantized = std::get<QuantizedMatrix>(matrix);
  WriteFields(sink, true, quantized.norm_quantizer.has_value(), quantized.rows, quantized.columns,
              static_cast<int32_t>(quantized.codes.size()));
  sink(quantized.codes);
  WriteQuantizer(quantized.quantizer, sink);
  if (quantized.norm_quantizer) {
    sink(quantized.norm_codes);
    WriteQuantizer(*quantized.norm_quantizer, sink);
  }
}

}  // namespace

void ProductQuantizer::Decode(const char* codes, float* vector) const {
  for (size_t slice = 0; slice < static_cast<size_t>(slices); ++slice) {
    const size_t width = slice + 1 == static_cast<size_t>(slices) ? last_slice_width : slice_width;
    const size_t first = slice * slice_width;
    const char* centroid =
        &centroids[(first * kCentroids + static_cast<uint8_t>(codes[slice]) * width) *
                   sizeof(float)];
    if (width == 2) {  // fastText's default, worth a copy of known size.
      std::memcpy(vector + first, centroid, 2 * sizeof(float));
    } else {
      std::memcpy(vector + first, centroid, width * sizeof(float));
    }
  }
}

void QuantizedMatrix::DecodeDirection(size_t row, float* vector) const {
  quantizer.Decode(&codes[row * quantizer.slices], vector);
}

float QuantizedMatrix::Norm(size_t row) const {
  float norm = 1;
  if (norm_quantizer) {
    const size_t code = static_cast<uint8_t>(norm_codes[row]);
    std::memcpy(&norm, &norm_quantizer->centroids[code * sizeof(float)], sizeof(float));
  }
  return norm;
}

void RefuseLookalikes(std::string_view head) {
  if (OpensAsWordVectors(head)) {
    throw FormatError(
        "these are word vectors in word2vec's format, not a fastText model; use the .bin that "
        "fastText saved with them, or for ft-vectors their text form");
  }
  if (IdentifyKind(head) || head.size() < sizeof(FastTextSettings)) return;
  const auto old = ByteReader(head).Field<FastTextSettings>("its header");
  if (old.dim >= 1 && IsKnown(old.loss) && IsKnown(old.kind)) {
    throw FormatError(
        "this model has fastText's layout from before May 2017, which fastText no longer reads; "
        "gensim can load it and save it anew");
  }
}

FastTextModel ParseFastTextModel(std::string_view bytes, std::optional<CompactMatrix> input) {
  RequireKind(bytes, kFastTextModel);
  ByteReader reader(bytes.substr(kFastTextModel.magic.size()));
  FastTextModel model{.settings = ReadSettings(reader)};
  const FastTextSettings& settings = model.settings;

  const auto entries = reader.Field<int32_t>("its header");
  const auto words = reader.Field<int32_t>("its header");
  const auto labels = reader.Field<int32_t>("its header");
  model.training_tokens = reader.Field<int64_t>("its header");
  const auto kept = reader.Field<int64_t>("its header");
  Check(words >= 0 && labels >= 0 && int64_t{words} + labels == entries && kept >= kNotPruned,
        "the sizes in the header disagree");
  RequireWithinLimit(entries, "words and labels", kMaxTokens);
  model.words = ReadTokens(reader, words, TokenKind::kWord);
  model.labels = ReadTokens(reader, labels, TokenKind::kLabel);
  if (kept != kNotPruned) model.kept_buckets = ReadKeptBuckets(reader, kept, settings.bucket);

  const bool quantized = input || ReadFlag(reader, "the input matrix");
  Check(quantized || kept == kNotPruned, "it is pruned but not quantized");
  const int64_t input_rows = int64_t{words} + (kept == kNotPruned ? settings.bucket : kept);
  if (input) {
    Check(input->values.size() == input_rows * RowBytes(input->type, settings.dim),
          "the rows have the wrong size");
    model.input = CompactMatrix{input_rows, settings.dim, input->type, input->values};
  } else {
    model.input = ReadMatrix(reader, quantized, input_rows, settings.dim, "the input matrix");
  }

  const bool output_quantized = ReadFlag(reader, "the output matrix") && quantized;
  const auto targets = static_cast<int64_t>(model.targets().size());
  model.output = ReadMatrix(reader, output_quantized, targets, settings.dim, "the output matrix");
  Check(reader.remaining() == 0, fmt::format("{} bytes follow the end", reader.remaining()));
  return model;
}

void WriteFastTextModel(const FastTextModel& model, const ByteSink& sink) {
  const auto words = static_cast<int32_t>(model.words.size());
  const auto labels = static_cast<int32_t>(model.labels.size());
  sink(kFastTextModel.magic);
  WriteFields(sink, kNewestVersion, model.settings, words + labels, words, labels,
              model.training_tokens,
              model.kept_buckets ? static_cast<int64_t>(model.kept_buckets->size()) : kNotPruned);
  WriteTokens(model.words, TokenKind::kWord, sink);
  WriteTokens(model.labels, TokenKind::kLabel, sink);
  if (model.kept_buckets) sink(AsBytes(std::span(*model.kept_buckets)));
  WriteMatrix(model.input, sink);
  WriteMatrix(model.output, sink);
}

}  // namespace latent::formats
