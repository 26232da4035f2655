#include "formats/json_record.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

namespace json = simdjson::ondemand;
using Type = Field::Type;

[[noreturn]] void Fail(const std::string& cause) { throw FormatError(cause, 1); }

// Says what a line that is no record may be instead.
std::string Explain(std::string_view line, std::string_view cause) {
  line = Trimmed(line);
  if (line == "[" || line.starts_with("[{") || line.ends_with("},")) {
    return "this is a JSON array, not a record on each line; convert it with jq -c '.[]'";
  }
  if (line == "{") return "a record spans several lines; put each on one with jq -c .";
  if (line.starts_with("{'"))
    return "not valid JSON: single quotes, as Python prints; use json.dumps";
  if (!IsUtf8(line)) return "not valid UTF-8";
  return std::string(cause);
}

// The type of a value that is no string, array or object. A number may have any size.
Type TypeOfAtom(std::string_view raw) {
  if (raw == "null") return Type::kNull;
  if (raw == "true" || raw == "false") return Type::kBoolean;
  double ignored = 0;
  if (raw.empty() || std::from_chars(raw.begin(), raw.end(), ignored).ptr != raw.end()) {
    Fail(fmt::format("not valid JSON: {} is no value", Quote(raw)));
  }
  return Type::kNumber;
}

// The code unit of a \uXXXX escape at this place, or 0.
unsigned EscapeAt(std::string_view text, size_t place) {
  unsigned unit = 0;
  if (place + 6 <= text.size() && text.substr(place, 2) == "\\u") {
    std::from_chars(&text[place + 2], text.data() + place + 6, unit, 16);
  }
  return unit;
}

// Returns whether there were any.
bool ReplaceLoneSurrogates(std::string& text) {
  bool replaced = false;
  for (size_t place = 0; (place = text.find('\\', place)) != std::string::npos; place += 2) {
    const unsigned unit = EscapeAt(text, place);
    if ((unit & 0xFC00) == 0xD800 && (EscapeAt(text, place + 6) & 0xFC00) == 0xDC00) {
      place += 6;
    } else if ((unit & 0xF800) == 0xD800) {
      text.replace(place + 2, 4, "fffd");
      replaced = true;
    }
  }
  return replaced;
}

}  // namespace

// simdjson checks only what it is asked to read, so this visits every value.
class JsonRecordParser::Walker {
 public:
  Walker(const std::vector<std::string>& paths, std::vector<Field>& fields)
      : paths_(paths), fields_(fields) {}

  void Walk(std::string_view line) {
    line_ = line;
    copy_.reserve(line.size() + simdjson::SIMDJSON_PADDING);
    copy_ = line;
    for (bool retry = true; retry;) {
      try {
        return WalkCopy();
      } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
        retry = error.error() == simdjson::STRING_ERROR && ReplaceLoneSurrogates(copy_);
        if (!retry) Fail(Explain(line, fmt::format("not valid JSON: {}", error.what())));
      }
    }
  }

 private:
  void WalkCopy() {
    std::fill(fields_.begin(), fields_.end(), Field());
    path_.clear();
    const size_t start = copy_.find_first_not_of(" \t\r\n");
    if (start == std::string::npos || copy_[start] != '{') {
      Fail(Explain(line_, "expected a JSON object on each line, not " + Quote(line_)));
    }
    json::document document = parser_.iterate(copy_.data(), copy_.size(), copy_.capacity());
    VisitObject(document.get_object(), 1);
    if (document.current_location().error() == simdjson::SUCCESS) {
      Fail(Explain(line_, "not valid JSON: more follows the record on its line"));
    }
  }

  void VisitObject(json::object object, int depth) {
    const size_t parent_length = path_.size();
    for (json::field member : object) {
      path_ += member.unescaped_key().value();
      const bool wanted = std::find(paths_.begin(), paths_.end(), path_) != paths_.end();
      path_ += '.';
      const size_t length = path_.size() - 1;
      const Field field = Visit(member.value(), wanted, depth);
      for (size_t i = 0; wanted && i < paths_.size(); ++i) {
        if (paths_[i] == std::string_view(path_.data(), length)) fields_[i] = field;
      }
      path_.resize(parent_length);
    }
  }

  Field Visit(json::value value, bool wanted, int depth) {
    const std::string_view raw_token = value.raw_json_token();
    const std::string_view token = raw_token.substr(0, raw_token.find_last_not_of(" \t\r\n") + 1);
    if (depth >= kMaxNesting) Fail(fmt::format("nested more than {} deep", kMaxNesting));
    if (token.starts_with('{')) {
      VisitObject(value.get_object(), depth + 1);
      if (!wanted) return {Type::kObject};
      const char* end = value.current_location();
      return {Type::kObject,
              Trimmed(line_.substr(token.data() - copy_.data(), end - token.data()))};
    }
    if (token.starts_with('[')) {
      Field array{Type::kArray};
      path_ += "[]";  // Keys inside an array are on no path.
      for (json::value element : value.get_array()) {
        const Field item = Visit(element, wanted, depth + 1);
        if (wanted) array.items.push_back(item.type == Type::kNull ? "" : item.text);
        array.is_nested =
            array.is_nested || item.type == Type::kArray || item.type == Type::kObject;
      }
      path_.resize(path_.size() - 2);
      return array;
    }
    const std::string_view raw = line_.substr(token.data() - copy_.data(), token.size());
    if (!token.starts_with('"')) return {TypeOfAtom(raw), raw, raw};
    if (wanted) return {Type::kString, raw, value.get_string()};
    value.get_raw_json_string().value();
    return {Type::kString, raw};
  }

  const std::vector<std::string>& paths_;
  std::vector<Field>& fields_;
  json::parser parser_;
  std::string_view line_;
  std::string copy_;  // With the padding that simdjson reads into.
  std::string path_;
};

JsonRecordParser::JsonRecordParser(std::vector<std::string> paths)
    : paths_(std::move(paths)),
      fields_(paths_.size()),
      walker_(std::make_unique<Walker>(paths_, fields_)) {}

JsonRecordParser::~JsonRecordParser() = default;

std::span<const Field> JsonRecordParser::Parse(std::string_view line) {
  walker_->Walk(line);
  return fields_;
}

std::vector<std::string> JsonKeys(std::string_view line) {
  std::vector<std::string> keys;
  try {
    const simdjson::padded_string text(line);
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document = parser.iterate(text);
    for (simdjson::ondemand::field field : document.get_object())
      keys.emplace_back(field.unescaped_key().value());
  } catch (const simdjson::simdjson_error&) {
    keys.clear();
  }
  return keys;
}

void AppendJsonString(std::string& json, std::string_view text) {
  if (IsUtf8(text)) return AppendUncheckedJsonString(json, text);
  std::string spelt;
  for (const unsigned char byte : text)
    spelt += byte < 0x80 ? std::string(1, byte) : fmt::format("\\x{:02x}", byte);
  AppendUncheckedJsonString(json, spelt);
}

void AppendUncheckedJsonString(std::string& json, std::string_view text) {
  const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  json += '"';
  while (true) {
    const size_t run = std::ranges::find_if(text, is_special) - text.begin();
    json += text.substr(0, run);
    if (run == text.size()) break;
    if (text[run] >= ' ' || text[run] == '\n') {
      json += {'\\', text[run] == '\n' ? 'n' : text[run]};
    } else {
      json += fmt::format("\\u{:04x}", static_cast<int>(text[run]));
    }
    text.remove_prefix(run + 1);
  }
  json += '"';
}

}  // namespace latent::formats
