#include "formats/hmm/sequences/fasta.h"

#include <algorithm>
#include <cctype>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::formats {

bool IsResidue(char c) {
  return std::isalpha(static_cast<uint8_t>(c)) != 0 || c == '-' || c == '*';
}

std::optional<bool> OpensWithResidues(std::string_view lines, const Alphabet& symbols) {
  while (!lines.empty()) {
    std::string_view line = TakeLine(lines);
    line = Stripped(line.substr(0, line.find_first_of(">;")));
    if (line.empty()) continue;
    return line.find_first_not_of("ACGTUNacgtun ") == std::string_view::npos ||
           std::ranges::all_of(line, [&](char c) {
             return IsResidue(c) || symbols.FindByte(c) != Alphabet::kAbsent;
           });
  }
  return std::nullopt;
}

FastaScanner::Front FastaScanner::Seek(std::string_view& text) {
  for (size_t size = 0;; text.remove_prefix(std::max<size_t>(size, 1))) {
    if (skips_line_) text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (text.empty()) return Front::kNeedMore;
    const char c = text.front();
    if (c == '>') return Front::kHeader;
    skips_line_ = c == ';';
    line_ += c == '\n' ? 1 : 0;
    size = (c & 0x80) != 0 ? WideSpaceAt(text) : 0;
    if (skips_line_ || size > 0 || IsWhitespace(c)) continue;
    const bool may_open_wide_space = (c & 0x80) != 0 && text.size() < 3 && !text.ends_with('\n');
    return may_open_wide_space ? Front::kNeedMore : Front::kResidue;
  }
}

std::optional<std::string_view> FastaScanner::TakeName(std::string_view& text) {
  size_t start = 1;
  for (size_t end = start; end < text.size(); ++end) {
    const size_t space = IsWhitespace(text[end]) ? 1 : WideSpaceAt(text.substr(end));
    if (space == 0) continue;
    if (end > start || text[end] == '\n') {
      const std::string_view name = text.substr(start, end - start);
      text.remove_prefix(end);
      skips_line_ = true;
      return name;
    }
    start += space;
  }
  return std::nullopt;
}

}  // namespace latent::formats
