#include "formats/lda/topic_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/lda/typed_lines.h"
#include "formats/lda/word_splitter.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

uint32_t ParseTopic(std::string_view text) {
  if (const auto topic = ParseNumber<uint32_t>(Stripped(text))) return *topic;
  throw FormatError(fmt::format("{} is not the number of a topic", Quote(text)), 1);
}

}  // namespace

TopicName ParseTopicName(std::string_view text) {
  text = Stripped(text);
  const size_t digits = std::min(text.find_first_not_of("0123456789 "), text.size());
  std::string_view rest = text.substr(digits);
  const std::string_view mark = rest.substr(0, rest.empty() ? 0 : CharacterSize(rest));
  if (WithAsciiMarks(mark).find_first_of("=:,;\t") != 0)
    throw FormatError("expected a number and a name, such as 3=Trade");
  rest = Stripped(rest.substr(mark.size()));
  if (rest.size() > 1 && rest.starts_with('"') && rest.ends_with('"'))
    rest = rest.substr(1, rest.size() - 2);
  return {ParseTopic(text.substr(0, digits)), std::string(rest)};
}

std::vector<TopicName> ParseNameFile(std::string_view text) {
  std::vector<TopicName> names;
  if (const auto header = FindHeader(text, std::array<std::string, 2>{"topic", "name"})) {
    const size_t topic = header->Find("topic").value_or(0);
    const size_t name = header->Find("name").value_or(0);
    const auto add = [&](std::span<const std::string_view> cells) {
      if (cells.size() != header->names.size())
        throw FormatError("expected a cell for each heading", 1);
      names.push_back({ParseTopic(cells[topic]), std::string(Stripped(cells[name]))});
    };
    ForEachRow(text.substr(header->end), header->separator, add,
               1 + CountLineFeeds(text.substr(0, header->end)));
  } else {
    ForEachTypedLine(text, [&](std::string_view line) { names.push_back(ParseTopicName(line)); });
  }
  if (names.empty()) throw FormatError("there are no names");
  return names;
}

void RequireUsableNames(const std::vector<std::string>& names) {
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!IsUtf8(name) || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
      throw FormatError(fmt::format("the name {} is not one line of UTF-8 text", Quote(name)));
    if (!name.empty() && !seen.insert(name).second)
      throw FormatError(fmt::format("two topics have the name {}", Quote(name)));
  }
}

}  // namespace latent::formats
