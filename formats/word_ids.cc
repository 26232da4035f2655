#include "formats/word_ids.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpaces = " \t";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

// Only tabs separate the fields, because a word may hold spaces.
std::pair<uint32_t, std::string_view> ParseLine(std::string_view line, uint64_t number) {
  const size_t id_end = line.find('\t');
  const auto id = ParseNumber<uint32_t>(Trim(line.substr(0, id_end)));
  const std::string_view rest = line.substr(id_end + 1);
  const std::string_view word = rest.substr(0, rest.find('\t'));
  const std::string_view frequency = Trim(rest.substr(word.size()));
  if (id_end == std::string_view::npos || !id ||
      !(frequency.empty() || ParseNumber<uint64_t>(frequency))) {
    throw FormatError(
        fmt::format("expected a dictionary's 'ID<tab>WORD<tab>FREQUENCY', not {}", Quote(line)),
        number);
  }
  if (!simdjson::validate_utf8(word.data(), word.size())) {
    throw FormatError(fmt::format("{} is not UTF-8; convert with iconv", Quote(word)), number);
  }
  return {*id, word};
}

}  // namespace

std::vector<WordId> ParseWordIds(std::string_view text) {
  std::vector<WordId> entries;
  std::unordered_set<uint32_t> ids;
  std::unordered_set<std::string_view> words;
  bool is_first = true;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = TakeLine(text);
    if (Trim(line).empty()) continue;
    const bool is_document_count =
        std::exchange(is_first, false) && ParseNumber<uint64_t>(Trim(line));
    if (is_document_count) continue;
    const auto [id, word] = ParseLine(line, number);
    if (!ids.insert(id).second) throw FormatError(fmt::format("id {} appears twice", id), number);
    if (!words.insert(word).second) {
      throw FormatError(fmt::format("the word {} appears twice", Quote(word)), number);
    }
    entries.push_back({id, std::string(word)});
  }
  if (entries.empty()) throw FormatError("the dictionary has no words");
  std::sort(entries.begin(), entries.end(),
            [](const WordId& a, const WordId& b) { return a.id < b.id; });
  return entries;
}

}  // namespace latent::formats
