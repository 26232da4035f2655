#include "formats/hmm/sequences/symbol_text.h"

#include <fmt/format.h>

#include <utility>

#include "formats/tsv.h"

namespace latent::formats {

SymbolTextWriter::SymbolTextWriter(ByteSink sink, const Alphabet& alphabet, bool names,
                                   ByteQueue* confidences)
    : sink_(std::move(sink)), names_(names), values_(alphabet, ValueList::Style::kSpaces) {
  if (confidences != nullptr) confidences_.emplace(*confidences, ' ');
}

void SymbolTextWriter::Begin(const SequenceName& name) {
  values_.Restart();
  if (!names_) return;
  std::string field;
  AppendTsvField(field, name.Text());
  sink_(field + '\t');
}

void SymbolTextWriter::AppendWithConfidences(std::span<const uint32_t> values,
                                             std::span<const float> confidences) {
  Append(values);
  if (confidences_) confidences_->Append(confidences);
}

void SymbolTextWriter::Score(const SequenceScores& scores) {
  if (scores.path) ending_ += fmt::format("\t{}", *scores.path);
  ending_ += fmt::format("\t{}", scores.likelihood);
}

void SymbolTextWriter::End() {
  if (confidences_) {
    sink_("\t");
    confidences_->Finish(sink_);
  }
  sink_(ending_ += '\n');
  ending_.clear();
}

}  // namespace latent::formats
