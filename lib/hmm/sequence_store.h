// Sequences that are read more than once: in memory while they are few, then on disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/sequence.h"
#include "lib/hmm/scores.h"
#include "lib/io/spool.h"

namespace latent::hmm {

// The symbols of all the sequences lie back to back. One that has not ended does not count yet.
class SequenceStore {
 public:
  // Some whole sequences, or a part of a long one.
  struct Slice {
    static constexpr size_t kMostSequences = 2048;

    size_t first_sequence = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    std::vector<size_t> lengths;
    bool begins = true;
    bool ends = true;
  };

  SequenceStore(size_t memory_limit, const std::string& temp_dir)
      : spool_(memory_limit, temp_dir) {}

  void Add(const std::string& file, const formats::Piece& piece, std::span<const Symbol> symbols);

  // From now on, a symbol that was added as `s` is read as codes[s].
  void Recode(std::vector<Symbol> codes) { codes_ = std::move(codes); }

  size_t size() const { return starts_.size() - 1; }
  uint64_t symbols() const { return starts_.back(); }
  uint64_t bytes() const { return spool_.size() + size() * sizeof(uint64_t) + name_bytes_; }

  uint64_t Start(size_t sequence) const { return starts_[sequence]; }
  uint64_t Length(size_t sequence) const { return starts_[sequence + 1] - starts_[sequence]; }
  const std::string& File(size_t sequence) const { return RunOf(sequence).file; }
  formats::SequenceName Name(size_t sequence) const;

  // Sets `slice` to as much as fits in `capacity`, from `start`, which lies in `sequence`.
  void Cut(size_t sequence, uint64_t start, size_t capacity, Slice& slice) const;
  // Moves on to the next, or from an empty slice to the first. Returns false after the last.
  bool CutNext(size_t capacity, Slice& slice) const;

  // Threads may read at once.
  void Read(uint64_t start, size_t count, std::vector<Symbol>& symbols) const;

 private:
  // Sequences on consecutive lines of one file.
  struct Run {
    size_t first;
    std::string file;
    formats::SequenceName name;
  };

  const Run& RunOf(size_t sequence) const;
  bool ContinuesRun(const std::string& file, const formats::SequenceName& name) const;

  io::Spool spool_;
  std::vector<uint64_t> starts_ = {0};  // And the end of the last.
  std::vector<Run> runs_;
  uint64_t name_bytes_ = 0;
  std::vector<Symbol> codes_;
};

}  // namespace latent::hmm
