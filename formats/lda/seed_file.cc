#include "formats/lda/seed_file.h"

#include <algorithm>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/lda/topic_names.h"
#include "formats/lda/typed_lines.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

SeededTopic ParseSeedLine(std::string_view typed) {
  std::string text = WithAsciiMarks(typed);
  std::erase(text, '"');
  const std::string_view line = std::string_view(text).substr(0, text.find(" # "));
  const size_t colon = line.find(':');
  SeededTopic topic{std::string(Stripped(line.substr(0, colon)))};
  std::string_view rest = colon == line.npos ? "" : Stripped(line.substr(colon + 1));
  if (rest.find(": ") != rest.npos)
    throw FormatError("a second colon leaves it unclear where the name ends");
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

}  // namespace

std::vector<SeededTopic> ParseSeedFile(std::string_view text) {
  std::vector<SeededTopic> topics;
  ForEachTypedLine(text, [&](std::string_view line) {
    topics.push_back(ParseSeedLine(line));
    RequireWithinLimit(topics.size(), "topics", kMaxTopics);
  });
  if (topics.empty()) throw FormatError("there are no seed words");
  std::vector<std::string> names(topics.size());
  std::ranges::transform(topics, names.begin(), &SeededTopic::name);
  RequireUsableNames(names);
  return topics;
}

}  // namespace latent::formats
