// The numbers, arrays and objects of the JSON that we write. Each piece is JSON text.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "formats/json_record.h"
#include "formats/text.h"

namespace latent::formats {

inline std::string JsonNumber(double number, int digits = 7) {
  std::string json;
  AppendGeneral(json, number, digits);
  return json;
}

inline std::string JsonStringOrNull(std::string_view text) {
  return text.empty() ? "null" : JsonString(text);
}

// The array of item(i) for every i below `count`.
template <class Item>
std::string JsonArray(size_t count, const Item& item, std::string_view separator = ",") {
  std::string json = "[";
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) json += separator;
    json += item(i);
  }
  return json + "]";
}

inline std::string JsonStrings(const std::vector<std::string>& texts) {
  return JsonArray(
      texts.size(), [&](size_t i) { return JsonString(texts[i]); }, ", ");
}

using JsonMembers = std::vector<std::string>;

// `value` is a number, a Boolean, or JSON.
std::string JsonMember(std::string_view key, const auto& value) {
  return fmt::format("{}: {}", JsonString(key), value);
}

inline std::string OnOneLine(const JsonMembers& members) {
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

// `depth` counts the objects around this one.
inline std::string OnLines(const JsonMembers& members, size_t depth) {
  if (members.empty()) return "{}";
  const std::string indent(2 * depth, ' ');
  return fmt::format("{{\n  {0}{1}\n{0}}}", indent, fmt::join(members, ",\n  " + indent));
}

}  // namespace latent::formats
