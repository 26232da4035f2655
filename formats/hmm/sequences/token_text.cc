#include "formats/hmm/sequences/token_text.h"

#include "formats/hmm/sequences/list_writer.h"
#include "formats/tsv.h"

namespace latent::formats {

std::vector<std::string> SpellTags(const Alphabet& states) {
  std::vector<std::string> tags(states.size());
  for (uint32_t state = 0; state < tags.size(); ++state) {
    AppendTsvField(tags[state], states[state]);
    if (!tags[state].starts_with('\\')) tags[state] = states[state];
  }
  return tags;
}

void TokenWriter::Append(std::span<const uint32_t> values, std::span<const float> confidences) {
  constexpr size_t kBufferSize = 64 << 10;
  for (size_t i = 0; i < values.size(); ++i) {
    text_ += tokens_.TakeLine();
    text_ += '\t';
    text_ += tags_[values[i]];
    if (!confidences.empty()) AppendConfidence(text_ += '\t', confidences[i]);
    text_ += '\n';
    if (text_.size() < kBufferSize && i + 1 < values.size()) continue;
    sink_(text_);
    text_.clear();
  }
}

// A sequence that was skipped has tokens left, which are dropped.
void TokenWriter::End(const std::optional<SequenceScores>& /*scores*/) {
  while (!tokens_.TakeLine().empty()) {
  }
  sink_("\n");
}

}  // namespace latent::formats
