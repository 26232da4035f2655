#include "formats/hmm/sequences/conllu.h"

#include <algorithm>
#include <array>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

bool IsRow(std::string_view line) {
  const size_t id_size = line.find_first_not_of("0123456789-.");
  return std::ranges::count(Trimmed(line), '\t') == 9 && id_size > 0 && line[id_size] == '\t';
}

}  // namespace

std::optional<bool> OpensAsConllU(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = TakeLine(lines);
    if (Trimmed(line).empty() || line.starts_with('#')) continue;
    return IsRow(line) &&
           (line.starts_with("1\t") || line.starts_with("1-") || line.starts_with("0.1\t"));
  }
  return std::nullopt;
}

ConllULine ParseConllULine(std::string_view line) {
  if (Trimmed(line).empty()) return {ConllULine::Kind::kSentenceEnd};
  if (line.starts_with('#')) return {ConllULine::Kind::kOther};
  if (!IsRow(line)) {
    throw FormatError("expected CoNLL-U's id and nine more columns, not " + Quote(line), 1);
  }
  std::array<std::string_view, 4> cells;  // ID, FORM, LEMMA and UPOS.
  for (std::string_view& cell : cells) {
    cell = line.substr(0, line.find('\t'));
    line.remove_prefix(cell.size() + 1);
  }
  if (cells[0].find_first_of("-.") != std::string_view::npos) return {ConllULine::Kind::kOther};
  if (cells[1].empty()) throw FormatError("the FORM column is empty", 1);
  return {.form = cells[1], .upos = cells[3]};
}

}  // namespace latent::formats
