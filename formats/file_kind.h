// Tells files apart by their first bytes, so that an error can say what a wrong file really is.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace latent::formats {

struct FileKind {
  std::string_view magic;
  std::string_view description;  // With its article: "a chunk file".
  bool is_text = false;
};

// Our own magic numbers open with a byte that no UTF-8 text opens with.
inline constexpr FileKind kChunkFile{"\x89LTNCHNK", "a chunk file"};
inline constexpr FileKind kTopicModel{"\x89LTNLDAM", "a topic model"};
inline constexpr FileKind kCompactModel{"\x89LTNFTRW", "a compact fastText model"};
inline constexpr FileKind kLdaCheckpoint{"\x89LTNLDAC", "a training checkpoint"};
inline constexpr FileKind kFastTextCheckpoint{"\x89LTNFTCP", "a checkpoint of ft-train"};
inline constexpr FileKind kReceipt{"\x89LTNRCPT", "the receipt of a shard"};
inline constexpr FileKind kParquetFile{"PAR1\x15", "a Parquet file"};
inline constexpr FileKind kFastTextModel{"\xBA\x16\x4F\x2F", "a fastText model"};
inline constexpr FileKind kNumPyArray{"\x93NUMPY", "a NumPy array"};
inline constexpr FileKind kMatrixMarket{"%%MatrixMarket", "a Matrix Market file", true};

// The kinds above, and those that people pass by mistake.
std::span<const FileKind> KnownKinds();

std::optional<FileKind> IdentifyKind(std::string_view head);

// Whether a first line is XML's declaration, or opens a Wikipedia dump, which has none.
bool OpensAsXml(std::string_view line);

// Throws a FormatError unless `head` opens with the magic number of `expected`.
void RequireKind(std::string_view head, const FileKind& expected);

}  // namespace latent::formats
