#include "lib/hmm/files/chunk_seek.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/format_error.h"
#include "lib/io/memory_limit.h"

namespace latent::hmm {
namespace {

using Entry = formats::ChunkIndex::Entry;

std::optional<formats::StoredChunkIndex> ReadIndex(const std::string& path) {
  io::Input input(path, io::Unconverted());
  formats::ChunkFileReader reader = ChunkReaderOf(input);
  const std::optional<uint64_t> size = input.seekable_size();
  if (!size) return std::nullopt;
  uint64_t offset = 0;
  input.plain_file()->ReadAt(*size - sizeof(offset),
                             {reinterpret_cast<char*>(&offset), sizeof(offset)});
  if (offset >= *size) return std::nullopt;
  input.Seek(offset);
  try {
    return reader.ReadIndex(*size - offset);
  } catch (const formats::FormatError&) {
    return std::nullopt;  // If the file is damaged, reading it through will say how.
  }
}

// The last entry that passes, or null. The entries that pass come first.
template <class Passes>
const Entry* LastEntry(const std::optional<formats::StoredChunkIndex>& index,
                       const Passes& passes) {
  if (!index) return nullptr;
  const auto end = std::partition_point(index->entries.begin(), index->entries.end(), passes);
  return end == index->entries.begin() ? nullptr : &end[-1];
}

}  // namespace

formats::ChunkFileReader ChunkReaderOf(io::Input& input) {
  const auto memory = std::make_shared<io::Reservation>(input.context().memory, input.name());
  return formats::ChunkFileReader(
      [&input](std::span<char> bytes) { return input.ReadFull(bytes); },
      [memory](uint64_t bytes) {
        constexpr uint64_t kMinGuess = 256 << 20;  // How many are still to come is not known.
        memory->Resize(bytes, "so many distinct symbols", std::max(4 * bytes, kMinGuess));
      });
}

ChunkSeeker::ChunkSeeker(std::string path) : path_(std::move(path)), index_(ReadIndex(path_)) {}

data::Interval ChunkSeeker::SequencesOf(const data::Overlap& overlap) const {
  const data::Interval even =
      overlap.Of(index_ ? index_->values + index_->sequences : NearestCut(UINT64_MAX).position);
  return {NearestCut(even.begin).sequence,
          overlap.bytes.end == overlap.size ? UINT64_MAX : NearestCut(even.end).sequence};
}

ChunkSeeker::Cut ChunkSeeker::Approach(uint64_t sequence, io::Input& input,
                                       formats::ChunkFileReader& reader) const {
  const Entry* entry =
      LastEntry(index_, [&](Entry each) { return each.sequences_begun <= sequence; });
  if (entry == nullptr) return {};
  input.Seek(entry->offset);
  reader.Resume(*entry, index_->words);
  return {entry->values_before + entry->sequences_begun, entry->sequences_begun};
}

ChunkSeeker::Cut ChunkSeeker::NearestCut(uint64_t target) const {
  const Entry* near = LastEntry(
      index_, [&](Entry each) { return each.values_before + each.sequences_begun <= target; });
  io::Input input(path_, io::Unconverted());
  formats::ChunkFileReader reader = ChunkReaderOf(input);
  // The sequence that is under way there may be the one that holds the target.
  Cut here = Approach(std::max<uint64_t>(near ? near->sequences_begun : 0, 1) - 1, input, reader);
  Cut before = here;
  const auto nearer = [&] {
    return target - before.position <= here.position - target ? before : here;
  };
  while (const formats::Chunk* chunk = reader.Next()) {
    for (const formats::Piece& piece : chunk->block.pieces) {
      if (piece.begins) {
        if (here.position >= target) return nearer();
        before = here;
        here = {here.position + 1, here.sequence + 1};
      }
      here.position += piece.size;
    }
  }
  return here.position < target ? here : nearer();
}

}  // namespace latent::hmm
