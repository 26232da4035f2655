#include "lib/hmm/files/sequence_source.h"

#include <fmt/format.h>

namespace latent::hmm {

data::DataError SequenceError(std::string_view file, const formats::SequenceName& name,
                              uint64_t index, std::string_view cause) {
  const std::string message = fmt::format("position {}: {}", index + 1, cause);
  if (name.stem == file || (name.line > 0 && file.ends_with("/" + name.stem)))
    return {file, name.line, message};
  return {file, fmt::format("sequence '{}', {}", name.Text(), message)};
}

void SymbolSink::EndSequence() {
  if (wants_spellings()) Spell("");
}

void SymbolSink::Flush() {
  if (spelt_.empty()) return;
  spellings_(spelt_);
  spelt_.clear();
}

void SymbolSink::Spell(std::string_view spelling) {
  constexpr size_t kBufferSize = 64 << 10;
  (spelt_ += spelling) += '\n';
  if (spelt_.size() >= kBufferSize) Flush();
}

}  // namespace latent::hmm
