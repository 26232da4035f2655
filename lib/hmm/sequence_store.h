// Sequences that are read more than once: in memory while they are few, then on disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/hmm/sequences/sequence.h"
#include "lib/hmm/batch_source.h"
#include "lib/hmm/states.h"
#include "lib/io/spool.h"

namespace latent::hmm {

// The frames of all the sequences lie back to back. One that has not ended does not count yet.
class SequenceStore {
 public:
  // Some whole sequences, or a part of a long one.
  struct Slice {
    static constexpr size_t kMaxSequences = 2048;

    size_t first_sequence = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    std::vector<size_t> lengths;
    bool begins = true;
    bool ends = true;
  };

  // Half of `memory_limit` is for the frames, and half for the places and names of the sequences.
  SequenceStore(size_t memory_limit, const std::string& temp_dir)
      : words_(memory_limit / 2, temp_dir),
        entries_(memory_limit / 4, temp_dir),
        origins_(memory_limit / 4, temp_dir) {}

  void Add(const std::string& input, const formats::Piece& piece, Frames frames);

  // From now on, a symbol that was added as `s` is read as codes[s].
  void Recode(std::vector<Symbol> codes) { codes_ = std::move(codes); }

  // Replaces each symbol with the frame of `rows` that has its number.
  void Expand(Frames rows, size_t memory_limit, const std::string& temp_dir);

  size_t size() const { return entries_.size() / sizeof(Entry); }
  uint64_t frames() const { return newest_.end; }
  uint64_t bytes() const { return words_.size() + entries_.size() + origins_.size(); }

  uint64_t Start(size_t sequence) const { return EntryOf(sequence).start; }
  uint64_t End(size_t sequence) const { return EntryOf(sequence).end; }
  uint64_t Length(size_t sequence) const {
    const Entry entry = EntryOf(sequence);
    return entry.end - entry.start;
  }
  SymbolPlace Place(size_t sequence, uint64_t index = 0) const;

  // Sets `slice` to as much as fits in `capacity`, from `start`, which lies in `sequence`.
  void Cut(size_t sequence, uint64_t start, size_t capacity, Slice& slice) const;
  // Moves on to the next slice, or from an empty slice to the first. Returns false after the last.
  bool CutNext(size_t capacity, Slice& slice) const;

  // Threads may read at once.
  Frames Read(uint64_t start, size_t count, std::vector<Word>& buffer) const;

 private:
  struct Entry {
    uint64_t start = 0;
    uint64_t end = 0;
    uint64_t line = 0;
    uint64_t origin = 0;  // An offset in `origins_`. Neighbours share an origin where they can.
  };

  Entry EntryOf(size_t sequence) const;

  io::Spool words_;
  io::Spool entries_;
  io::Spool origins_;  // For each origin, the sizes of its input's name and its stem, and then
                       // their bytes.
  size_t width_ = 1;
  Entry newest_;
  std::string newest_input_;
  std::string newest_stem_;
  std::vector<Symbol> codes_;
};

}  // namespace latent::hmm
