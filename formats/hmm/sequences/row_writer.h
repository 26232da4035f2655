// Writes a table with a row for each frame: the cells that its reader kept, its state, and any
// probabilities.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/sequence.h"
#include "formats/queue_reader.h"

namespace latent::formats {

// For TSV if the separator is a tab, and otherwise for CSV.
void AppendCell(std::string& row, std::string_view text, char separator);

// Without the separator after the last.
std::string JoinCells(std::span<const std::string> cells, char separator);

class RowWriter final : public SequenceWriter {
 public:
  struct Options {
    char separator = ',';
    std::string header;              // Of the cells in the queue.
    std::vector<std::string> added;  // The names of the state's column and of the probabilities'.
    // Whether the queue has tokens, as for a TokenWriter, and not each row's cells by AppendSized.
    // A row then opens with its sequence, its position and its token.
    bool has_tokens = false;
  };

  RowWriter(ByteSink sink, const Alphabet& states, ByteQueue& queue, Options options);

  void Begin(const SequenceName& name) override;
  void Append(std::span<const uint32_t> values, std::span<const float> confidences) override;
  void End(const std::optional<SequenceScores>& scores) override;

 private:
  ByteSink sink_;
  QueueReader queue_;
  Options options_;
  std::vector<std::string> states_;  // Each after a separator.
  std::string name_;
  uint64_t position_ = 0;
  std::string text_;
};

}  // namespace latent::formats
