#include "lib/fasttext/filter/lines.h"

#include <algorithm>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::fasttext {
namespace {

bool HasText(const Line& line) { return !line.is_blank && !line.is_dropped; }

// The index of the last line that passes, of which there is one.
size_t FindLast(std::span<const Line> lines, bool (*passes)(const Line&)) {
  return lines.rend() - std::find_if(lines.rbegin(), lines.rend(), passes) - 1;
}

}  // namespace

void SplitLines(std::string_view document, std::vector<Line>& lines) {
  while (!document.empty()) {
    const std::string_view text = formats::TakeLine(document);
    const char* next = document.data();
    lines.push_back(
        {text, static_cast<size_t>(next - text.end()), formats::Stripped(text).empty()});
  }
}

void FindUnits(std::span<const Line> lines, Unit unit, std::vector<LineRange>& units) {
  bool is_open = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].is_dropped) continue;
    if (!lines[i].is_blank) (is_open ? units.back() : units.emplace_back(LineRange{i})).end = i + 1;
    is_open = unit == Unit::kParagraph && !lines[i].is_blank;
  }
}

void Drop(std::span<Line> lines, LineRange range, Unit unit) {
  while (unit == Unit::kParagraph && range.end < lines.size() && !HasText(lines[range.end]))
    ++range.end;
  for (size_t i = range.first; i < range.end; ++i) lines[i].is_dropped = true;
}

void AppendRemainder(std::string& text, std::span<const Line> lines) {
  const size_t last_left = FindLast(lines, HasText);
  for (const Line& line : lines.first(last_left)) {
    if (!line.is_dropped) text.append(line.text.data(), line.text.size() + line.end_size);
  }
  const Line& last = lines[FindLast(lines, [](const Line& line) { return !line.is_blank; })];
  text += lines[last_left].text;
  text.append(last.text.end(), lines.back().text.end() + lines.back().end_size);
}

LineOffsets::LineOffsets(std::span<const Line> lines, bool in_remainder) {
  size_t at = 0;
  for (const Line& line : lines) {
    const size_t start = at;
    if (in_remainder && line.is_dropped) {
      places_.push_back({start, start});
      continue;
    }
    at += std::ranges::count_if(line.text, [](char byte) { return (byte & 0xC0) != 0x80; });
    places_.push_back({start, at});
    at += line.end_size;
  }
}

LineOffsets::Place LineOffsets::Of(LineRange range) const {
  size_t last = range.end - 1;
  while (last > range.first && places_[last].start == places_[last].end) --last;
  return {places_[range.first].start, places_[last].end};
}

}  // namespace latent::fasttext
