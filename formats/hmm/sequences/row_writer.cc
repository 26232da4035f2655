#include "formats/hmm/sequences/row_writer.h"

#include <fmt/format.h>

#include <utility>

#include "formats/hmm/sequences/list_writer.h"
#include "formats/table.h"
#include "formats/tsv.h"

namespace latent::formats {

void AppendCell(std::string& row, std::string_view text, char separator) {
  (separator == '\t' ? AppendTsvField : AppendCsvCell)(row, text);
}

std::string JoinCells(std::span<const std::string> cells, char separator) {
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row += separator;
    AppendCell(row, cell, separator);
  }
  return row;
}

RowWriter::RowWriter(ByteSink sink, const Alphabet& states, ByteQueue& queue, Options options)
    : sink_(std::move(sink)), queue_(queue), options_(std::move(options)) {
  const char separator = options_.separator;
  for (uint32_t state = 0; state < states.size(); ++state)
    AppendCell(states_.emplace_back(1, separator), states[state], separator);
  if (options_.has_tokens) options_.header = fmt::format("sequence{0}position{0}symbol", separator);
  if (!options_.header.empty())
    sink_(options_.header + separator + JoinCells(options_.added, separator) + '\n');
}

void RowWriter::Begin(const SequenceName& name) {
  name_.clear();
  AppendCell(name_, name.Text(), options_.separator);
  name_ += options_.separator;
  position_ = 0;
}

void RowWriter::Append(std::span<const uint32_t> values, std::span<const float> confidences) {
  constexpr size_t kBufferSize = 64 << 10;
  const size_t each = options_.added.size() - 1;
  for (size_t i = 0; i < values.size(); ++i) {
    if (options_.has_tokens) {
      ((text_ += name_) += fmt::format_int(++position_).c_str()) += options_.separator;
      AppendCell(text_, queue_.TakeLine(), options_.separator);
    } else {
      text_ += queue_.TakeSized();
    }
    text_ += states_[values[i]];
    for (const float confidence : confidences.subspan(i * each, each))
      AppendConfidence(text_ += options_.separator, confidence);
    text_ += '\n';
    if (text_.size() < kBufferSize && i + 1 < values.size()) continue;
    sink_(text_);
    text_.clear();
  }
}

// A sequence that was skipped has tokens left, which are dropped.
void RowWriter::End(const std::optional<SequenceScores>& /*scores*/) {
  while (options_.has_tokens && !queue_.TakeLine().empty()) {
  }
}

}  // namespace latent::formats
