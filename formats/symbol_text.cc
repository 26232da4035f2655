#include "formats/symbol_text.h"

#include <algorithm>
#include <utility>

namespace latent::formats {
namespace {

constexpr size_t kBufferSize = 256 << 10;

// A file's name may hold the very characters that lay out the output.
std::string EscapeName(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    if (const size_t special = std::string_view("\t\n\r\\").find(c); special != name.npos) {
      escaped += {'\\', "tnr\\"[special]};
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace

SymbolTextWriter::SymbolTextWriter(ByteSink sink, const Alphabet& alphabet, bool names)
    : sink_(std::move(sink)),
      alphabet_(alphabet),
      names_(names),
      buffer_(kBufferSize + Alphabet::kLongestName) {}

void SymbolTextWriter::Begin(const SequenceName& name) {
  if (names_) sink_(EscapeName(name.Text()) + '\t');
  line_has_values_ = false;
}

void SymbolTextWriter::Append(std::span<const uint32_t> values) {
  const std::span<const std::string> names = alphabet_.names();
  char* const start = buffer_.data();
  for (auto value = values.begin(); value != values.end();) {
    char* end = start;
    for (; value != values.end() && end < start + kBufferSize; ++value) {
      const std::string_view name = names[*value];
      *end++ = ' ';
      if (name.size() == 1) {
        *end++ = name[0];
      } else {
        end = std::copy(name.begin(), name.end(), end);
      }
    }
    sink_({std::exchange(line_has_values_, true) ? start : start + 1, end});
  }
}

}  // namespace latent::formats
