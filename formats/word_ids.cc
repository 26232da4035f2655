#include "formats/word_ids.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "formats/bytes.h"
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
  return {*id, word};
}

// A dictionary whose tabs have become spaces or commas must not pass for a list.
bool IsList(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) return false;
  size_t lines = 0;
  size_t numbered = 0;
  while (!text.empty()) {
    const std::string_view line = Trim(TakeLine(text));
    if (line.empty()) continue;
    ++lines;
    const bool has_fields = line.find_first_of(",;|") != std::string_view::npos;
    if (has_fields || ParseNumber<uint64_t>(line.substr(0, line.find(' ')))) ++numbered;
  }
  return 2 * numbered < lines;
}

}  // namespace

std::vector<WordId> ParseWordIds(std::string_view text) {
  std::vector<WordId> entries;
  std::unordered_set<uint32_t> ids;
  std::unordered_set<std::string_view> words;
  const bool is_list = IsList(text);
  bool is_first = true;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = TakeLine(text);
    if (Trim(line).empty()) continue;
    const bool is_document_count =
        std::exchange(is_first, false) && !is_list && ParseNumber<uint64_t>(Trim(line));
    if (is_document_count) continue;
    const auto [id, word] = is_list ? std::pair(static_cast<uint32_t>(entries.size()), Trim(line))
                                    : ParseLine(line, number);
    if (!simdjson::validate_utf8(word.data(), word.size())) {
      throw FormatError(fmt::format("{} is not UTF-8; convert with iconv", Quote(word)), number);
    }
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

std::string FormatWordIds(uint64_t documents, std::span<const std::string> words,
                          std::span<const uint64_t> frequencies) {
  std::string text = fmt::format("{}\n", documents);
  for (size_t id = 0; id < words.size(); ++id) {
    text += fmt::format("{}\t{}\t{}\n", id, words[id], frequencies[id]);
  }
  return text;
}

uint32_t WordsChecksum(std::span<const std::string> words, uint32_t so_far) {
  for (const std::string& word : words) so_far = Checksum(word + '\n', so_far);
  return so_far;
}

}  // namespace latent::formats
