// JSON Lines: picks a few fields out of one record, and writes JSON strings.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

// A value in a record. A cell of a table is a string with nothing in `raw`.
struct Field {
  enum class Type { kMissing, kNull, kString, kNumber, kBoolean, kArray, kObject };

  Type type = Type::kMissing;
  // A scalar or an object exactly as the record spells it, so that a long id is never rounded.
  std::string_view raw;
  // A string without its escapes; for any other scalar, the same as `raw`.
  std::string_view text;
  // The `text` of each value in an array, which for a null is empty.
  std::vector<std::string_view> items;
  bool is_nested = false;  // The array holds an array or an object, whose `text` is empty too.
};

// Each thread has its own.
class JsonRecordParser {
 public:
  // "meta.text" matches a key of that name, and the key "text" inside "meta". If several places
  // match, the last counts.
  explicit JsonRecordParser(std::vector<std::string> paths);
  ~JsonRecordParser();

  // One field for each path; its views live until the next call. Throws a FormatError for line 1
  // unless `line` is one JSON object. NaN, Infinity and lone surrogates, which Python writes, are
  // accepted; in `text` such a surrogate is U+FFFD.
  std::span<const Field> Parse(std::string_view line);

 private:
  class Walker;

  std::vector<std::string> paths_;
  std::vector<Field> fields_;
  std::unique_ptr<Walker> walker_;
};

// The keys of the object on this line, in order, or none if it is no object.
std::vector<std::string> JsonKeys(std::string_view line);

// Appends `text` in quotes, with escapes. If it is not UTF-8, each byte beyond ASCII is spelt as
// in \xe9.
void AppendJsonString(std::string& json, std::string_view text);
// The same, except that such bytes stay as they are, for a parser to refuse.
void AppendUncheckedJsonString(std::string& json, std::string_view text);

inline std::string JsonString(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

}  // namespace latent::formats
