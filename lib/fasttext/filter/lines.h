// The lines and paragraphs of a document, some of which a filter may drop.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::fasttext {

// What a model is given at a time. Paragraphs have blank lines between them.
enum class Unit { kDocument, kLine, kParagraph };

struct Line {
  std::string_view text;  // Without its LF or CRLF, which follows it in the document.
  size_t end_size;
  bool is_blank;
  bool is_dropped = false;
};

struct LineRange {
  size_t first;
  size_t end;
};

// Appends the lines of the document.
void SplitLines(std::string_view document, std::vector<Line>& lines);

// Appends the lines or paragraphs that are neither blank nor dropped.
void FindUnits(std::span<const Line> lines, Unit unit, std::vector<LineRange>& units);

// A paragraph takes the blank lines after it along.
void Drop(std::span<Line> lines, LineRange range, Unit unit);

// Appends the lines that are left, of which one is not blank. If the last of the text were dropped,
// it still ends as it did.
void AppendRemainder(std::string& text, std::span<const Line> lines);

// Where ranges of lines lie, in characters: in the document, or in its remainder.
class LineOffsets {
 public:
  struct Place {
    size_t start;
    size_t end;  // The same, if nothing of the range is left.
  };

  LineOffsets(std::span<const Line> lines, bool in_remainder);

  Place Of(LineRange range) const;

 private:
  std::vector<Place> places_;  // Empty for a line that does not count.
};

}  // namespace latent::fasttext
