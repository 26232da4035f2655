#include "formats/hmm/sequences/chunk_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/file_kind.h"
#include "formats/format_error.h"
#include "formats/limits.h"

namespace latent::formats {
namespace {

constexpr uint32_t kFastaVersion = 2;  // Any other file has version 1.
constexpr std::string_view kChunkTag = "CHNK";
constexpr std::string_view kIndexTag = "INDX";
constexpr size_t kHeaderSize = 20;  // Of the file and of a frame alike. Both end in their checksum.

bool PassesChecksum(std::string_view header) {
  const size_t covered = kHeaderSize - sizeof(uint32_t);
  return ByteReader(header.substr(covered)).Field<uint32_t>("a header") ==
         Checksum(header.substr(0, covered));
}

// One more than the largest value, or 0 if there is none.
uint64_t WordsNeeded(std::span<const uint32_t> values) {
  uint32_t largest = 0;
  for (const uint32_t value : values) largest = std::max(largest, value);
  return values.empty() ? 0 : uint64_t{largest} + 1;
}

}  // namespace

ChunkFileWriter::ChunkFileWriter(ByteSink sink, const Alphabet& alphabet, ChunkContent content,
                                 size_t chunk_size, bool is_fasta)
    : sink_(std::move(sink)),
      alphabet_(alphabet),
      chunk_size_(std::min(chunk_size, kMaxChunkSize)) {
  std::string header(kChunkFile.magic);
  chunk_.is_fasta = is_fasta;
  AppendField<uint32_t>(header, is_fasta ? kFastaVersion : 1);
  AppendField(header, content);
  AppendField(header, Checksum(header));
  sink_(header);
  offset_ = header.size();
}

void ChunkFileWriter::Begin(const SequenceName& name) {
  SequenceBlock& block = chunk_.block;
  if (block.values.size() == chunk_size_ || !block.HasRoomForPiece()) WriteChunk();
  block.pieces.push_back({.name = name, .ends = false});
}

void ChunkFileWriter::Append(std::span<const uint32_t> values,
                             std::span<const float> /*confidences*/) {
  // glibc leaves longer copies to an instruction that AMD's Zen 3 can run eight times as slowly.
  constexpr size_t kMaxCopy = 2048 / sizeof(uint32_t);
  SequenceBlock& block = chunk_.block;
  while (!values.empty()) {
    if (block.values.size() == chunk_size_) {
      Piece sequel{.name = block.pieces.back().name, .begins = false, .ends = false};
      WriteChunk();
      block.pieces.push_back(std::move(sequel));
    }
    const size_t count = std::min({values.size(), chunk_size_ - block.values.size(), kMaxCopy});
    block.values.insert(block.values.end(), values.begin(), values.begin() + count);
    block.pieces.back().size += count;
    values = values.subspan(count);
  }
}

void ChunkFileWriter::Finish() {
  if (!chunk_.block.pieces.empty()) WriteChunk();
  WriteFrame(kIndexTag, index_.Encode(offset_));
}

// A word is written when it is first needed, not when the alphabet gains it, so that the bytes do
// not depend on how far ahead the caller has read.
void ChunkFileWriter::WriteChunk() {
  chunk_.values_before = index_.values;
  chunk_.new_words.clear();
  // FASTA's alphabet opens with the four bases in both cases, whether they occur or not.
  uint64_t needed = chunk_.is_fasta ? std::min<size_t>(8, alphabet_.size()) : 0;
  if (std::max(needed, index_.words.size()) < alphabet_.size())
    needed = std::max(needed, WordsNeeded(chunk_.block.values));
  for (size_t id = index_.words.size(); id < needed; ++id)
    chunk_.new_words.emplace_back(alphabet_[id]);

  payload_.clear();
  EncodeChunk(chunk_, payload_);
  index_.Add(offset_, chunk_);
  WriteFrame(kChunkTag, payload_);
  chunk_.block.Clear();
}

void ChunkFileWriter::WriteFrame(std::string_view tag, std::string_view payload) {
  std::string header(tag);
  AppendField<uint64_t>(header, payload.size());
  AppendField(header, Checksum(payload));
  AppendField(header, Checksum(header));
  sink_(header);
  sink_(payload);
  offset_ += header.size() + payload.size();
}

ChunkFileReader::ChunkFileReader(Source source) : source_(std::move(source)) {
  const std::optional<ChunkContent> content = ReadHeader();
  if (!content) throw FormatError(fmt::format("empty, not {}", kChunkFile.description));
  content_ = *content;
}

const Chunk* ChunkFileReader::Next() {
  uint64_t offset = offset_;
  for (std::string tag = ReadFrame(); tag != kChunkTag; tag = ReadFrame()) {
    if (tag != kIndexTag) {
      throw FormatError(fmt::format("damaged: unknown frame at byte {}", offset));
    }
    if (!FinishFile(offset)) return nullptr;
    offset = offset_;
  }
  DecodeChunk(bytes_, chunk_);
  if (resumed_words_) chunk_.new_words = std::exchange(*resumed_words_, {});
  chunk_.words_before = index_.words.size();
  CheckChunk();
  index_.Add(offset - file_start_, chunk_);
  return &chunk_;
}

ChunkIndex ChunkFileReader::ReadIndex(uint64_t size) {
  if (ReadFrame() != kIndexTag || kHeaderSize + bytes_.size() != size) {
    throw FormatError("the file does not end in its index");
  }
  return ChunkIndex::Decode(bytes_);
}

void ChunkFileReader::Resume(const ChunkIndex::Entry& entry, std::vector<std::string> words) {
  offset_ = entry.offset;
  values_passed_over_ = entry.values_before;
  inside_sequence_.reset();
  resumed_words_ = std::move(words);
}

// Returns nothing at the end of the bytes.
std::optional<ChunkContent> ChunkFileReader::ReadHeader() {
  std::string header(kHeaderSize, '\0');
  header.resize(source_(header));
  if (header.empty()) return std::nullopt;
  if (offset_ > 0 && header[0] != kChunkFile.magic[0]) {
    throw FormatError("damaged: what follows the index is not another chunk file");
  }
  RequireKind(header, kChunkFile);
  ByteReader fields(ByteReader(header).Take(kHeaderSize, 1, "its header"));
  if (!PassesChecksum(header)) throw FormatError("damaged: the header fails its checksum");
  file_start_ = offset_;
  offset_ += kHeaderSize;

  fields.Take(kChunkFile.magic.size(), 1, "its header");
  const auto version = fields.Field<uint32_t>("its header");
  chunk_.is_fasta = version == kFastaVersion;
  if (version > kFastaVersion) {
    throw FormatError(fmt::format("format version {} needs a newer Latent; this one reads up to {}",
                                  version, kFastaVersion));
  }
  const auto content = fields.Field<ChunkContent>("its header");
  if (content > ChunkContent::kDecoded) throw FormatError("damaged: the content is unknown");
  return content;
}

// The buffer grows as bytes arrive, so a false size cannot cause a huge allocation.
std::string_view ChunkFileReader::Read(uint64_t size, std::string_view what) {
  constexpr uint64_t kStep = 1 << 20;
  bytes_.clear();
  while (bytes_.size() < size) {
    const size_t count = std::min(kStep, size - bytes_.size());
    bytes_.resize(bytes_.size() + count);
    if (source_(std::span(bytes_).last(count)) < count) {
      throw FormatError(fmt::format("truncated: the file ends {}", what));
    }
  }
  offset_ += size;
  return bytes_;
}

// Returns the tag, and leaves the payload in `bytes_`.
std::string ChunkFileReader::ReadFrame() {
  const auto damaged = [offset = offset_] {
    return FormatError(fmt::format("damaged: the frame at byte {} fails its checksum", offset));
  };
  ByteReader header(Read(kHeaderSize, "before its index"));
  if (!PassesChecksum(bytes_)) throw damaged();
  std::string tag(header.Take(kChunkTag.size(), 1, "a frame"));
  const auto size = header.Field<uint64_t>("a frame");
  const auto checksum = header.Field<uint32_t>("a frame");
  if (Checksum(Read(size, tag == kIndexTag ? "inside its index" : "inside a chunk")) != checksum) {
    throw damaged();
  }
  return tag;
}

void ChunkFileReader::CheckChunk() {
  const SequenceBlock& block = chunk_.block;
  if (chunk_.values_before != values_passed_over_ + index_.values ||
      block.pieces.front().begins == inside_sequence_) {
    throw FormatError("damaged: a chunk is missing or out of order");
  }
  const size_t words = index_.words.size() + chunk_.new_words.size();
  RequireWithinLimit(words, "symbols", kMaxSymbols);
  // No value is above all their bits together, which are much quicker to find than the largest.
  const uint32_t all_bits =
      std::accumulate(block.values.begin(), block.values.end(), 0U, std::bit_or());
  if (all_bits >= words && WordsNeeded(block.values) > words) {
    throw FormatError("damaged: a chunk holds a value that has no word");
  }
  inside_sequence_ = !block.pieces.back().ends;
}

// Checks the index in `bytes_`, and returns whether another file follows.
bool ChunkFileReader::FinishFile(uint64_t index_offset) {
  if (inside_sequence_ != false ||
      (!resumed_words_ && bytes_ != index_.Encode(index_offset - file_start_))) {
    throw FormatError("damaged: the index does not match the chunks");
  }
  index_ = {};
  const std::optional<ChunkContent> next = ReadHeader();
  if (next && next != content_) throw FormatError("joins observed symbols and decoded states");
  return next.has_value();
}

}  // namespace latent::formats
