#include "formats/lda/typed_lines.h"

#include <array>
#include <utility>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {

void ForEachTypedLine(std::string_view text, const std::function<void(std::string_view)>& parse) {
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = Stripped(TakeLine(text));
    try {
      if (!line.empty() && !line.starts_with('#')) parse(line);
    } catch (const FormatError& error) {
      throw FormatError(error.what(), number, error.remedy());
    }
  }
}

std::string WithAsciiMarks(std::string_view line) {
  using Mark = std::pair<std::string_view, char>;
  constexpr std::array kMarks = {Mark("：", ':'),     Mark("＝", '='),    Mark("，", ','),
                                 Mark("、", ','),     Mark("；", ';'),    Mark("＊", '*'),
                                 Mark("“", '"'),      Mark("”", '"'),     Mark("„", '"'),
                                 Mark("\u3000", ' '), Mark("\u00A0", ' ')};
  std::string text;
  while (!line.empty()) {
    Mark found(line.substr(0, 1), line.front());
    for (const Mark& mark : kMarks) found = line.starts_with(mark.first) ? mark : found;
    text += found.second;
    line.remove_prefix(found.first.size());
  }
  return text;
}

}  // namespace latent::formats
