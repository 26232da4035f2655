// Named sequences of any length, in the two shapes that they travel in: blocks and writer calls.
// A value is the number of a symbol or a state in some Alphabet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes.h"

namespace latent::formats {

struct SequenceName {
  std::string stem;
  uint64_t line = 0;  // 0 if the stem alone is the name.

  // "stem" or "stem:line".
  std::string Text() const { return line == 0 ? stem : stem + ":" + std::to_string(line); }
  bool operator==(const SequenceName&) const = default;
};

// The part of one sequence that lies in one block.
struct Piece {
  SequenceName name;
  size_t size = 0;
  bool begins = true;  // False only for a block's first piece.
  bool ends = true;    // False only for its last.

  bool is_whole() const { return begins && ends; }
  bool operator==(const Piece&) const = default;
};

// A stretch of a stream of sequences. The values of the pieces lie back to back.
struct SequenceBlock {
  static constexpr size_t kMaxPieces = 4096;

  std::vector<Piece> pieces;
  std::vector<uint32_t> values;

  // Long names make for fewer pieces, so that all of them take about a megabyte at most.
  static size_t MaxPieces(const SequenceName& name) {
    return std::min(kMaxPieces, 1 + 64 * kMaxPieces / (name.stem.size() + 1));
  }
  bool HasRoomForPiece() const {
    return pieces.empty() || pieces.size() < MaxPieces(pieces.back().name);
  }

  void Clear() {
    pieces.clear();
    values.clear();
  }
};

// Natural logarithms of probabilities.
struct SequenceScores {
  std::optional<double> path;  // Of the symbols together with the states written.
  double likelihood = 0;       // Of the symbols, over all paths.
};

// Takes Begin, any number of Appends and End for each sequence, then one Finish.
// What is written does not depend on how a sequence is divided among the Appends.
class SequenceWriter {
 public:
  virtual ~SequenceWriter() = default;

  virtual void Begin(const SequenceName& /*name*/) {}
  // `confidences` is empty throughout, or has the probability that each value is right. For a
  // RowWriter it may have that of every state at each position.
  virtual void Append(std::span<const uint32_t> values, std::span<const float> confidences) = 0;
  virtual void End(const std::optional<SequenceScores>& scores) = 0;
  virtual void Finish() {}

  // A writer for another thread, or null if this one must make all its own bytes. The helper takes
  // whole sequences, or else Appends that go on with one that has values. Its bytes, of which a
  // value makes at most kMaxHelpedBytes, are then given to Adopt in place of those calls.
  static constexpr size_t kMaxHelpedBytes = 16;
  virtual std::unique_ptr<SequenceWriter> MakeHelper(const ByteSink& /*sink*/) const {
    return nullptr;
  }
  virtual void Adopt(std::string_view /*bytes*/) {}

  void Write(const Piece& piece, std::span<const uint32_t> values) {
    if (piece.begins) Begin(piece.name);
    Append(values, {});
    if (piece.ends) End({});
  }
};

}  // namespace latent::formats
