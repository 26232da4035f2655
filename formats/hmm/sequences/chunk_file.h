// The chunk file: named sequences in checksummed frames, with an index at the end. It is written
// and read in one pass, so it can go through a pipe. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/chunk.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

enum class ChunkContent : uint32_t { kObserved = 0, kDecoded = 1 };

inline constexpr size_t kDefaultChunkSize = 65536;

class ChunkFileWriter final : public SequenceWriter {
 public:
  // `alphabet` may grow meanwhile. `chunk_size` is the most values in a chunk, and at least 1.
  ChunkFileWriter(ByteSink sink, const Alphabet& alphabet, ChunkContent content, size_t chunk_size,
                  bool is_fasta = false);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override;
  void End(const std::optional<SequenceScores>& /*scores*/) override {
    chunk_.block.pieces.back().ends = true;
  }
  void Finish() override;

 private:
  void WriteChunk();
  void WriteFrame(std::string_view tag, std::string_view payload);

  ByteSink sink_;
  const Alphabet& alphabet_;
  size_t chunk_size_;
  Chunk chunk_;
  ChunkIndex index_;
  std::string payload_;
  uint64_t offset_ = 0;
};

// Every fault in the file is a FormatError, and no chunk is handed out before it has been checked.
// Files that were joined with cat are read in turn, and each starts its own list of words.
class ChunkFileReader {
 public:
  // Fills the buffer and returns its size, or less at the end of the file.
  using Source = std::function<size_t(std::span<char>)>;

  // Reads the header.
  explicit ChunkFileReader(Source source);

  ChunkContent content() const { return content_; }

  // The next chunk, which lives until the next call, or null after the last.
  const Chunk* Next();

  // Reads the index, once the caller has moved the source to the last `size` bytes.
  ChunkIndex ReadIndex(uint64_t size);
  // Goes on from an entry to which the caller has moved the source. The next chunk brings all the
  // words.
  void Resume(const ChunkIndex::Entry& entry, std::vector<std::string> words);

 private:
  std::string_view Read(uint64_t size, std::string_view what);
  std::optional<ChunkContent> ReadHeader();
  std::string ReadFrame();
  void CheckChunk();
  bool FinishFile(uint64_t index_offset);

  Source source_;
  ChunkContent content_;
  Chunk chunk_;
  ChunkIndex index_;
  std::string bytes_;  // What Read returned last.
  uint64_t offset_ = 0;
  uint64_t file_start_ = 0;  // The index counts from here.
  uint64_t values_passed_over_ = 0;
  std::optional<bool> inside_sequence_ = false;            // Unknown just after Resume.
  std::optional<std::vector<std::string>> resumed_words_;  // Empty once they are handed out.
};

}  // namespace latent::formats
