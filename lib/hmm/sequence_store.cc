#include "lib/hmm/sequence_store.h"

#include <algorithm>
#include <array>

#include "formats/bytes.h"

namespace latent::hmm {

void SequenceStore::Add(const std::string& input, const formats::Piece& piece, Frames frames) {
  if (piece.begins) {
    if (size() == 0 || input != newest_input_ || piece.name.stem != newest_stem_) {
      newest_.origin = origins_.size();
      std::string bytes;
      formats::AppendField(bytes, std::array{input.size(), piece.name.stem.size()});
      origins_.Append(bytes + (newest_input_ = input) + (newest_stem_ = piece.name.stem));
    }
    newest_.start = newest_.end;
    newest_.line = piece.name.line;
  }
  if (!frames.empty()) width_ = frames.width();
  words_.Append(frames.bytes());
  newest_.end += frames.size();
  if (piece.ends) entries_.Append(formats::AsBytes(std::span(&newest_, 1)));
}

void SequenceStore::Expand(Frames rows, size_t memory_limit, const std::string& temp_dir) {
  io::Spool expanded(memory_limit, temp_dir);
  std::vector<Word> numbers;
  std::vector<Word> words;
  for (uint64_t start = 0; start < frames(); start += numbers.size()) {
    Read(start, std::min<uint64_t>(BatchFrames(rows.width()), frames() - start), numbers);
    expanded.Append(rows.Gather(numbers, words).bytes());
  }
  words_ = std::move(expanded);
  width_ = rows.width();
}

SymbolPlace SequenceStore::Place(size_t sequence, uint64_t index) const {
  const Entry entry = EntryOf(sequence);
  std::array<size_t, 2> sizes{};
  origins_.ReadArrayAt<size_t>(entry.origin, sizes);
  SymbolPlace place{std::string(sizes[0], '\0'), {std::string(sizes[1], '\0'), entry.line}, index};
  origins_.ReadAt(entry.origin + sizeof(sizes), place.input);
  origins_.ReadAt(entry.origin + sizeof(sizes) + sizes[0], place.name.stem);
  return place;
}

void SequenceStore::Cut(size_t sequence, uint64_t start, size_t capacity, Slice& slice) const {
  const Entry first = EntryOf(sequence);
  slice.first_sequence = sequence;
  slice.start = start;
  slice.end = std::min(first.end, start + capacity);
  slice.begins = start == first.start;
  slice.ends = slice.end == first.end;
  slice.lengths.assign(1, slice.end - start);
  if (!slice.begins || !slice.ends) return;

  std::vector<Entry> others(std::min(size() - sequence, Slice::kMaxSequences) - 1);
  entries_.ReadArrayAt((sequence + 1) * sizeof(Entry), std::span(others));
  for (const Entry& other : others) {
    if (other.end > start + capacity) break;
    slice.lengths.push_back(other.end - other.start);
    slice.end = other.end;
  }
}

bool SequenceStore::CutNext(size_t capacity, Slice& slice) const {
  const size_t sequence = slice.first_sequence + (slice.ends ? slice.lengths.size() : 0);
  if (sequence == size()) return false;
  Cut(sequence, slice.end, capacity, slice);
  return true;
}

Frames SequenceStore::Read(uint64_t start, size_t count, std::vector<Word>& buffer) const {
  buffer.resize(count * width_);
  words_.ReadArrayAt(start * width_ * sizeof(Word), std::span(buffer));
  if (!codes_.empty()) {
    for (Symbol& symbol : buffer) symbol = codes_[symbol];
  }
  return {buffer, width_};
}

SequenceStore::Entry SequenceStore::EntryOf(size_t sequence) const {
  Entry entry;
  entries_.ReadArrayAt(sequence * sizeof(Entry), std::span(&entry, 1));
  return entry;
}

}  // namespace latent::hmm
