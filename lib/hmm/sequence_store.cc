#include "lib/hmm/sequence_store.h"

#include <algorithm>
#include <iterator>

#include "formats/bytes.h"

namespace latent::hmm {

void SequenceStore::Add(const std::string& file, const formats::Piece& piece,
                        std::span<const Symbol> symbols) {
  if (piece.begins && !ContinuesRun(file, piece.name)) {
    runs_.push_back({size(), file, piece.name});
    name_bytes_ += sizeof(Run) + file.size() + piece.name.stem.size();
  }
  spool_.Append(formats::AsBytes(symbols));
  if (piece.ends) starts_.push_back(spool_.size() / sizeof(Symbol));
}

formats::SequenceName SequenceStore::Name(size_t sequence) const {
  const Run& run = RunOf(sequence);
  return {run.name.stem, run.name.line + (sequence - run.first)};
}

void SequenceStore::Cut(size_t sequence, uint64_t start, size_t capacity, Slice& slice) const {
  slice.first_sequence = sequence;
  slice.start = start;
  slice.end = std::min(Start(sequence + 1), start + capacity);
  slice.begins = start == Start(sequence);
  slice.ends = slice.end == Start(sequence + 1);
  slice.lengths.assign(1, slice.end - start);
  const size_t last = std::min(size(), sequence + Slice::kMostSequences);
  while (slice.begins && ++sequence < last && Start(sequence + 1) <= start + capacity) {
    slice.end += slice.lengths.emplace_back(Length(sequence));
  }
}

bool SequenceStore::CutNext(size_t capacity, Slice& slice) const {
  const size_t sequence = slice.first_sequence + (slice.ends ? slice.lengths.size() : 0);
  if (sequence == size()) return false;
  Cut(sequence, slice.end, capacity, slice);
  return true;
}

void SequenceStore::Read(uint64_t start, size_t count, std::vector<Symbol>& symbols) const {
  symbols.resize(count);
  spool_.ReadAt(start * sizeof(Symbol),
                {reinterpret_cast<char*>(symbols.data()), count * sizeof(Symbol)});
  if (codes_.empty()) return;
  for (Symbol& symbol : symbols) symbol = codes_[symbol];
}

const SequenceStore::Run& SequenceStore::RunOf(size_t sequence) const {
  return *std::prev(std::ranges::upper_bound(runs_, sequence, {}, &Run::first));
}

bool SequenceStore::ContinuesRun(const std::string& file, const formats::SequenceName& name) const {
  if (runs_.empty()) return false;
  const Run& run = runs_.back();
  return name.line == run.name.line + (size() - run.first) && name.stem == run.name.stem &&
         file == run.file;
}

}  // namespace latent::hmm
