#include "formats/hmm/sequences/chunk.h"

#include <algorithm>

#include "formats/bytes.h"
#include "formats/format_error.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/packed_values.h"
#include "formats/limits.h"

namespace latent::formats {
namespace {

constexpr uint64_t kContinuesEarlier = 1;
constexpr uint64_t kContinuesLater = 2;
constexpr std::string_view kWhat = "a chunk";

[[noreturn]] void Malformed() { throw FormatError("damaged: a chunk is malformed"); }

void AppendVarint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

uint64_t TakeVarint(ByteReader& reader, uint64_t most = UINT64_MAX) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint64_t byte = reader.Field<uint8_t>(kWhat);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80 && value <= most) return value;
    if (byte < 0x80) break;
  }
  Malformed();
}

void AppendString(std::string& bytes, std::string_view text) {
  AppendVarint(bytes, text.size());
  bytes += text;
}

std::string_view TakeString(ByteReader& reader) {
  return reader.Take(TakeVarint(reader, kMaxNameBytes), 1, kWhat);
}

void AppendWords(std::string& bytes, const std::vector<std::string>& words) {
  AppendVarint(bytes, words.size());
  for (const std::string& word : words) AppendString(bytes, word);
}

void TakeWords(ByteReader& reader, std::vector<std::string>& words) {
  words.clear();
  const uint64_t count = TakeVarint(reader);
  RequireWithinLimit(count, "symbols", kMaxSymbols);
  while (words.size() < count) {
    if (words.emplace_back(TakeString(reader)).empty()) Malformed();
  }
}

// The name of a file's next line goes without saying, so a short sequence costs one byte.
void AppendPieces(const std::vector<Piece>& pieces, std::string& bytes) {
  AppendVarint(bytes, (pieces.front().begins ? 0 : kContinuesEarlier) |
                          (pieces.back().ends ? 0 : kContinuesLater));
  AppendVarint(bytes, pieces.size());
  const SequenceName* previous = nullptr;
  for (const Piece& piece : pieces) {
    const bool implied = previous != nullptr && piece.name.line == previous->line + 1 &&
                         piece.name.stem == previous->stem;
    AppendVarint(bytes, 2 * piece.size + (implied ? 0 : 1));
    if (!implied) {
      AppendString(bytes, piece.name.stem);
      AppendVarint(bytes, piece.name.line);
    }
    previous = &piece.name;
  }
}

// Returns the number of values in the pieces.
size_t TakePieces(ByteReader& reader, std::vector<Piece>& pieces) {
  const uint64_t flags = TakeVarint(reader, kContinuesEarlier | kContinuesLater);
  pieces.resize(TakeVarint(reader, SequenceBlock::kMaxPieces));
  if (pieces.empty()) Malformed();
  size_t values = 0;
  const SequenceName* previous = nullptr;
  for (Piece& piece : pieces) {
    const uint64_t head = TakeVarint(reader, 2 * (kMaxChunkSize - values) + 1);
    if (head % 2 == 1) {
      piece.name.stem = TakeString(reader);
      piece.name.line = TakeVarint(reader);
    } else if (previous != nullptr) {
      piece.name = *previous;
      ++piece.name.line;
    } else {
      Malformed();
    }
    piece.size = head / 2;
    piece.begins = piece.ends = true;
    values += piece.size;
    previous = &piece.name;
  }
  pieces.front().begins = (flags & kContinuesEarlier) == 0;
  pieces.back().ends = (flags & kContinuesLater) == 0;
  return values;
}

}  // namespace

void EncodeChunk(const Chunk& chunk, std::string& bytes) {
  AppendVarint(bytes, chunk.values_before);
  AppendWords(bytes, chunk.new_words);
  AppendPieces(chunk.block.pieces, bytes);
  PackValues(chunk.block.values, bytes, /*allows_runs=*/chunk.is_fasta);
}

void DecodeChunk(std::string_view bytes, Chunk& chunk) {
  ByteReader reader(bytes);
  chunk.values_before = TakeVarint(reader);
  TakeWords(reader, chunk.new_words);
  UnpackValues(reader, TakePieces(reader, chunk.block.pieces), chunk.block.values);
  if (reader.remaining() > 0) Malformed();
}

void ChunkIndex::Add(uint64_t offset, const Chunk& chunk) {
  constexpr uint64_t kSpacing = 64 << 10;  // Keeps the index small however small the chunks are.
  if (entries.empty() || offset - entries.back().offset >= kSpacing) {
    entries.push_back({offset, sequences, values});
  }
  sequences += chunk.block.pieces.size() - (chunk.block.pieces.front().begins ? 0 : 1);
  values += chunk.block.values.size();
  words.insert(words.end(), chunk.new_words.begin(), chunk.new_words.end());
}

std::string ChunkIndex::Encode(uint64_t offset) const {
  std::string bytes;
  AppendField<uint64_t>(bytes, sequences);
  AppendField<uint64_t>(bytes, values);
  AppendField<uint64_t>(bytes, entries.size());
  bytes += AsBytes(std::span(entries));
  AppendWords(bytes, words);
  AppendField(bytes, offset);
  return bytes;
}

ChunkIndex ChunkIndex::Decode(std::string_view bytes) {
  constexpr std::string_view kIndex = "its index";
  ByteReader reader(bytes);
  ChunkIndex index;
  index.sequences = reader.Field<uint64_t>(kIndex);
  index.values = reader.Field<uint64_t>(kIndex);
  for (auto left = reader.Field<uint64_t>(kIndex); left > 0; --left)
    index.entries.push_back(reader.Field<ChunkIndex::Entry>(kIndex));
  TakeWords(reader, index.words);
  return index;
}

}  // namespace latent::formats
