#include "lib/lda/files/matrix_seek.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/lda/matrix_entries.h"
#include "formats/text.h"
#include "lib/data/line_reader.h"
#include "lib/data/open.h"

namespace latent::lda {
namespace {

constexpr uint32_t kSamples = 64;
constexpr size_t kSampleBytes = 4 << 10;

// Looks at the end of each of kSamples stretches, as stray entries are most often appended.
bool SeemsInOrder(const MatrixLayout& layout, io::Input& input, uint64_t entry_bytes) {
  std::string sample;
  std::vector<formats::MatrixEntry> entries;
  uint32_t latest = 0;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const data::Interval stretch = data::Shard{i, kSamples}.Of(entry_bytes);
    sample.resize(std::min<uint64_t>(kSampleBytes, stretch.end - stretch.begin));
    input.Seek(layout.header_bytes + stretch.end - sample.size());
    std::string_view lines(sample.data(), input.ReadFull(sample));
    formats::TakeLine(lines);
    formats::ParseMatrixEntries(lines.substr(0, lines.rfind('\n') + 1), layout.header, entries);
    for (const formats::MatrixEntry& entry : entries) {
      if (layout.DocumentOf(entry) < latest) return false;
      latest = layout.DocumentOf(entry);
    }
  }
  return true;
}

struct Cut {
  uint64_t position;
  uint32_t document;  // The first one after it.
};

// Where the first document to be met from this byte of the entries ends.
Cut CutAfter(const MatrixLayout& layout, uint64_t offset, io::Context& context) {
  data::LineReader reader({data::InputPart{layout.path, {layout.header_bytes + offset}}}, context,
                          kSampleBytes);
  std::vector<formats::MatrixEntry> entries;
  std::optional<uint32_t> first;
  for (data::LineBlock block; reader.Next(block);) {
    for (std::string_view rest = block.text; !rest.empty();) {
      const uint64_t position = reader.position() - rest.size();
      formats::ParseMatrixEntries(formats::TakeLine(rest), layout.header, entries);
      if (entries.empty()) continue;
      const uint32_t document = layout.DocumentOf(entries.front());
      if (first.value_or(document) != document) return {position, document};
      first = document;
    }
  }
  return {UINT64_MAX, layout.documents()};
}

}  // namespace

std::optional<MatrixPart> SeekMatrixPart(const MatrixLayout& layout, data::Shard shard,
                                         io::Context& context) try {
  // Below this, reading everything costs no more than the sample, and takes any order.
  constexpr uint64_t kMinSought = kSamples * kSampleBytes;
  if (layout.header.is_array || layout.header.is_symmetric) return std::nullopt;
  io::Input input = data::OpenText(layout.path, context);
  const uint64_t size = input.seekable_size().value_or(0);
  if (size < layout.header_bytes + kMinSought) return std::nullopt;
  const uint64_t entry_bytes = size - layout.header_bytes;
  if (!SeemsInOrder(layout, input, entry_bytes)) return std::nullopt;

  const data::Interval even = shard.Of(entry_bytes);
  const Cut begin =
      shard.index == 0 ? Cut{layout.header_bytes, 0} : CutAfter(layout, even.begin, context);
  const Cut end = CutAfter(layout, even.end, context);
  return MatrixPart{{begin.position, end.position}, {begin.document, end.document}};
} catch (const formats::FormatError&) {
  return std::nullopt;  // Reading from the start will say on which line.
}

uint64_t CountEntryLines(const MatrixLayout& layout, io::Context& context) {
  io::Input input = data::OpenText(layout.path, context);
  input.Seek(layout.header_bytes);
  std::vector<char> buffer(128 << 10, '\n');  // buffer[0] repeats the last byte read.
  const std::span<char> fresh = std::span(buffer).subspan(1);
  uint64_t lines = 0;
  while (const size_t size = input.ReadSome(fresh)) {
    uint32_t starts = 0;
    for (size_t i = 0; i < size; ++i) {
      const bool is_digit = static_cast<uint8_t>(fresh[i] - '0') < 10;
      starts += static_cast<int>(buffer[i] == '\n') & static_cast<int>(is_digit);
    }
    lines += starts;
    buffer[0] = fresh[size - 1];
  }
  return lines;
}

}  // namespace latent::lda
