#include "formats/lda/topic_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

// Calls `parse` for each line that is neither blank nor a comment, and gives its errors that line.
template <class Parse>
void ForEachEntry(std::string_view text, const Parse& parse) {
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = Stripped(TakeLine(text));
    try {
      if (!line.empty() && !line.starts_with('#')) parse(line);
    } catch (const FormatError& error) {
      throw FormatError(error.what(), number, error.remedy());
    }
  }
}

std::string Replaced(std::string_view text, std::string_view from, char to) {
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_found = rest.starts_with(from);
    result += is_found ? to : rest.front();
    rest.remove_prefix(is_found ? from.size() : 1);
  }
  return result;
}

// East Asian keyboards type wide forms of these marks.
std::string WithAsciiMarks(std::string_view line) {
  constexpr auto kMarks = std::to_array<std::pair<std::string_view, char>>({{"：", ':'},
                                                                            {"，", ','},
                                                                            {"、", ','},
                                                                            {"；", ';'},
                                                                            {"＊", '*'},
                                                                            {"\u3000", ' '},
                                                                            {"\u00A0", ' '}});
  std::string text(line);
  for (const auto& [wide, ascii] : kMarks) text = Replaced(text, wide, ascii);
  return text;
}

SeededTopic ParseSeedLine(std::string_view line) {
  const size_t colon = line.find(':');
  SeededTopic topic{std::string(Stripped(line.substr(0, colon)))};
  std::string_view rest = colon == line.npos ? "" : Stripped(line.substr(colon + 1));
  const char* separators = rest.find_first_of(",;\t") == rest.npos ? " " : ",;\t";
  while (!rest.empty()) {
    const size_t end = std::min(rest.find_first_of(separators), rest.size());
    const std::string_view word = Stripped(rest.substr(0, end));
    if (word == "*") throw FormatError("a lone * would make every word a seed");
    if (!word.empty()) topic.words.emplace_back(word);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  if (topic.name.empty() || topic.words.empty())
    throw FormatError("expected a name and its words, such as 'climate: warming carbon'");
  return topic;
}

uint32_t ParseTopic(std::string_view text) {
  if (const auto topic = ParseNumber<uint32_t>(Stripped(text))) return *topic;
  throw FormatError(fmt::format("{} is not the number of a topic", Quote(text)), 1);
}

}  // namespace

std::vector<SeededTopic> ParseSeedFile(std::string_view text) {
  std::vector<SeededTopic> topics;
  ForEachEntry(text, [&](std::string_view line) {
    topics.push_back(ParseSeedLine(WithAsciiMarks(line)));
    RequireWithinLimit(topics.size(), "topics", kMaxTopics);
  });
  if (topics.empty()) throw FormatError("there are no seed words");
  std::vector<std::string> names(topics.size());
  std::ranges::transform(topics, names.begin(), &SeededTopic::name);
  RequireUsableNames(names);
  return topics;
}

TopicName ParseTopicName(std::string_view text) {
  const size_t mark = text.find_first_of("=:");
  if (mark == text.npos) throw FormatError("expected a number and a name, such as 3=Trade");
  return {ParseTopic(text.substr(0, mark)), std::string(Stripped(text.substr(mark + 1)))};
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
    ForEachEntry(text, [&](std::string_view line) { names.push_back(ParseTopicName(line)); });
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
